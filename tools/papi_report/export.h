/* A run as JSON and as CSV, and the parts that a comparison's exports share. */
#ifndef TOOLS_PAPI_REPORT_EXPORT_H
#define TOOLS_PAPI_REPORT_EXPORT_H

#include "common/json/json.h"
#include "papi_report/figures.h"

/* With the regions' samples, if they have any. */
void export_json(const struct view *view);
void export_csv(const struct view *view);
void export_samples_csv(const struct view *view);

/* Whole numbers keep every digit. NAN is null, or an empty field. */
void write_number(struct json *json, const char *key, long double number);
void print_csv_number(long double number);

/* Opens a document on standard output. */
struct json begin_export(void);
/* Writes members of the open object. */
void write_run(struct json *json, const struct run *run);
void write_notes(struct json *json, const struct run *run);

/* Adds the lists `columns` and `regions`, and closes the document. `describe` writes the members of
 * the object of each region and column. */
typedef void describe_fn(struct json *json, const struct view *view, const struct region *region,
                         const struct column *column, const void *context);
void finish_export(struct json *json, const struct view *view, describe_fn *describe,
                   const void *context);

/* Prints a line for each region, column and side, and with `by_sample` for each sample;
 * `finish_line` adds the fields that `more_headings` names. */
struct csv_line {
    const struct view *view;
    const struct region *region;
    const struct sample *sample;
    const struct column *column;
    enum side side;
};
struct csv_form {
    const char *more_headings;
    void (*finish_line)(const struct csv_line *line, const void *context);
    const void *context;
    bool by_sample;
};
void print_csv_lines(const struct view *view, const struct csv_form *form);

#endif
