/* A run as JSON and as CSV, and the parts that a comparison's exports share. */
#ifndef TOOLS_PAPI_REPORT_EXPORT_H
#define TOOLS_PAPI_REPORT_EXPORT_H

#include "common/command/json.h"
#include "papi_report/figures.h"

void export_json(const struct view *view);
void export_csv(const struct view *view);

/* Whole numbers keep every digit. NAN is null, or an empty field. */
void put_number(json_t *parent, const char *key, long double number);
void print_csv_number(long double number);

void put_run(json_t *object, const struct run *run);

/* Adds the lists `columns` and `regions` to the document, and prints it. `describe` fills the
 * object of each region and column. */
typedef void describe_fn(json_t *object, const struct view *view, const struct region *region,
                         const struct column *column, const void *context);
void print_json_regions(json_t *document, const struct view *view, describe_fn *describe,
                        const void *context);

/* Prints a line for each region, column and side; `finish_line` adds the fields
 * that `more_headings` names. */
struct csv_line {
    const struct view *view;
    const struct region *region;
    const struct column *column;
    enum side side;
};
void print_csv_lines(const struct view *view, const char *more_headings,
                     void (*finish_line)(const struct csv_line *line, const void *context),
                     const void *context);

/* Visits and levels have no exclusive side. */
enum side sides_of(const struct column *column);

#endif
