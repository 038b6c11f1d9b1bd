/* Rows of numbers for people, on a terminal or on the page. A field that is empty in every row is
 * left out. */
#ifndef TOOLS_PAPI_REPORT_TABLE_H
#define TOOLS_PAPI_REPORT_TABLE_H

#include "papi_report/figures.h"
#include "papi_report/words.h"

enum { MOST_FIELDS = 12 };

struct heading {
    const char *span; /* said once above neighbours that share it, or NULL */
    const char *name;
    bool is_optional; /* it gives way where a line would be too wide */
};

struct row {
    char *label; /* printable */
    size_t depth;
    const struct region *region; /* what it is about, or NULL */
    const struct column *column;
    char *fields[MOST_FIELDS]; /* printable, or NULL */
};

struct table {
    const struct heading *headings; /* ends in {0} */
    bool groups_digits;
    bool is_brief;      /* large numbers are rounded, as in 12.35M */
    const char *remark; /* to go under it, or NULL */
    struct row *rows;
    size_t count;
    size_t widths[MOST_FIELDS]; /* 0 for a field that is left out */
};

/* These concern the last row. */
void table_add_row(struct table *table, const char *label, size_t depth);
void table_set(struct table *table, size_t field, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void table_set_number(struct table *table, size_t field, long double number);
/* With ~ before an estimate and * after what is partial. */
void table_set_figure(struct table *table, size_t field, long double number,
                      const struct figure *figure);

/* A label that does not fit beside its fields gets a line of its own. */
void table_print(const struct table *table, const char *title);
/* Leaves it ready for other rows. */
void table_clear(struct table *table);

/* Has a lasting text said once, after all tables. */
void table_add_footnote(const char *text);
/* Returns NULL after the last. */
const char *table_footnote(size_t index);

/* Returns "Time [s]". The caller frees it. */
char *title_of(const struct column *column);

/* Sets the fields of the last row, and may add rows under it. */
typedef void fill_row_fn(struct table *table, const struct view *view, const struct region *region,
                         const struct column *column, const void *context);
struct layout {
    const struct heading *headings;
    fill_row_fn *fill_row;
    const void *context;
};

/* A view has a table for each column; or, for a sole region, one with the columns as its rows. */
size_t table_count(const struct view *view);
/* Fills an empty table as the one of that number, and returns its title, which the caller frees. */
char *table_fill(struct table *table, const struct view *view, const struct layout *layout,
                 size_t number);
void print_tables(const struct view *view, const struct layout *layout);

#endif
