/* Rows of numbers for people, on a terminal or on the page. A field that is empty in every row is
 * left out. */
#ifndef TOOLS_PAPI_REPORT_TABLE_H
#define TOOLS_PAPI_REPORT_TABLE_H

#include "papi_report/figures.h"
#include "papi_report/words.h"

enum { MOST_FIELDS = 21 };

struct heading {
    const char *span; /* said once above neighbours that share it, or NULL */
    const char *name;
};

struct row {
    char *label; /* printable */
    size_t depth;
    char *fields[MOST_FIELDS]; /* printable, or NULL */
};

struct table {
    const struct heading *headings; /* ends in {0} */
    bool groups_digits;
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

void table_print(const struct table *table, const char *title);
/* Leaves it ready for other rows. */
void table_clear(struct table *table);

/* Explains the marks that any table has used. Returns NULL after the last. */
const char *table_footnote(size_t index);

/* Returns "Time [s]". The caller frees it. */
char *title_of(const struct column *column);

/* Calls `fill_row` for each region and column, and prints a table for each column; or, for a sole
 * region, one with the columns as its rows. */
typedef void fill_row_fn(struct table *table, const struct view *view, const struct region *region,
                         const struct column *column, const void *context);
void print_tables(const struct view *view, const struct heading *headings, fill_row_fn *fill_row,
                  const void *context);

#endif
