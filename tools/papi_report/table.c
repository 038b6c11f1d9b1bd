#include "papi_report/table.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GAP = 2, DEEPEST_INDENT = 16, WIDEST_LABEL = 64 };

static bool has_estimates, has_partials;

void table_add_row(struct table *table, const char *label, size_t depth) {
    table->rows = with_room(table->rows, table->count, sizeof *table->rows);
    struct row *row = &table->rows[table->count++];
    *row = (struct row){printable(label), depth, {0}};
    if (depth <= DEEPEST_INDENT) return;
    /* Further in, its level is given as a number. */
    char *name = row->label;
    *row = (struct row){tool_format("[%zu] %s", depth + 1, name), DEEPEST_INDENT, {0}};
    free(name);
}

void table_set(struct table *table, size_t field, const char *format, ...) {
    char text[2 * NUMBER_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char *shown = table->rows[table->count - 1].fields[field] = printable(text);
    size_t width = width_of(shown), least = strlen(table->headings[field].name);
    if (width < least) width = least;
    if (width > table->widths[field]) table->widths[field] = width;
}

void table_set_number(struct table *table, size_t field, long double number) {
    table_set_figure(table, field, number, &(struct figure){.share = 1});
}

void table_set_figure(struct table *table, size_t field, long double number,
                      const struct figure *figure) {
    if (!isfinite(number)) return;
    char text[NUMBER_SIZE];
    has_estimates |= figure->share < 1;
    has_partials |= figure->is_partial;
    table_set(table, field, "%s%s%s", figure->share < 1 ? "~" : "",
              show_number(number, table->groups_digits, text), figure->is_partial ? "*" : "");
}

const char *table_footnote(size_t index) {
    if (has_estimates && index-- == 0)
        return "~ An estimate: the event took turns with others on a counter.";
    if (has_partials && index == 0)
        return "* Not all that ran the region have this value; the sum is of those that do.";
    return NULL;
}

void table_clear(struct table *table) {
    for (size_t i = 0; i < table->count; i++) {
        free(table->rows[i].label);
        for (size_t field = 0; field < MOST_FIELDS; field++) free(table->rows[i].fields[field]);
    }
    free(table->rows);
    *table = (struct table){table->headings, .groups_digits = table->groups_digits};
}

static size_t indent_of(const struct row *row) { return GAP * (row->depth + 1); }

/* Spaces are owed until text follows, so that no line ends in them. */
static void print_after(long *owed, const char *text) {
    printf("%*s%s", (int)(*owed > 0 ? *owed : 1), "", text);
    *owed = 0;
}

static void print_row(const struct table *table, const struct row *row, size_t indent,
                      size_t label_width) {
    printf("%*s%s", (int)indent, "", row->label);
    long owed = (long)label_width - (long)(indent + width_of(row->label));
    for (size_t field = 0; table->headings[field].name; field++) {
        if (table->widths[field] == 0) continue;
        owed += (long)(GAP + table->widths[field]);
        if (!row->fields[field]) continue;
        owed -= (long)width_of(row->fields[field]);
        print_after(&owed, row->fields[field]);
    }
    putchar('\n');
}

static void print_spans(const struct table *table, size_t label_width) {
    bool has_spans = false;
    long owed = (long)label_width;
    for (size_t field = 0; table->headings[field].name;) {
        const char *span = table->headings[field].span;
        long width = 0;
        for (; table->headings[field].name && table->headings[field].span == span; field++)
            if (table->widths[field] > 0) width += (long)(GAP + table->widths[field]);
        owed += span && width > 0 ? GAP : width;
        if (!span || width == 0) continue;
        print_after(&owed, span);
        owed = width - GAP - (long)strlen(span);
        if (owed > 1) putchar(' ');
        for (long dashes = owed - 1; dashes > 0; dashes--) putchar('-');
        if (owed > 1) owed = 0;
        has_spans = true;
    }
    if (has_spans) putchar('\n');
}

void table_print(const struct table *table, const char *title) {
    struct row heading = {printable(title), 0, {0}};
    size_t label_width = width_of(heading.label);
    for (const struct row *row = table->rows; row < table->rows + table->count; row++) {
        size_t width = indent_of(row) + width_of(row->label);
        if (width > label_width) label_width = width;
    }
    if (label_width > WIDEST_LABEL) label_width = WIDEST_LABEL;
    for (size_t field = 0; table->headings[field].name; field++)
        heading.fields[field] = (char *)table->headings[field].name;

    bool is_terminal = isatty(STDOUT_FILENO);
    fputs(is_terminal ? "\n\033[1m" : "\n", stdout);
    print_spans(table, label_width);
    print_row(table, &heading, 0, label_width);
    if (is_terminal) fputs("\033[m", stdout);
    for (size_t i = 0; i < table->count; i++)
        print_row(table, &table->rows[i], indent_of(&table->rows[i]), label_width);
    free(heading.label);
}

char *title_of(const struct column *column) {
    const char *remark = column->kind != KIND_EVENT    ? ""
                         : column->is_level            ? " (level)"
                         : column->scope == SCOPE_NODE ? " (whole node)"
                                                       : "";
    return *column->unit ? tool_format("%s [%s]%s", column->name, column->unit, remark)
                         : tool_format("%s%s", column->name, remark);
}

void print_tables(const struct view *view, const struct heading *headings, fill_row_fn *fill_row,
                  const void *context) {
    struct table table = {headings, .groups_digits = isatty(STDOUT_FILENO)};
    bool is_sole = view->region_count == 1;
    for (size_t i = 0; i < view->column_count && view->region_count > 0; i++) {
        char *title = title_of(view->columns[i]);
        for (size_t at = 0; at < view->region_count; at++) {
            const struct region *region = view->regions[at];
            table_add_row(&table, is_sole ? title : region->name, region->depth);
            fill_row(&table, view, region, view->columns[i], context);
        }
        if (!is_sole || i + 1 == view->column_count) {
            table_print(&table, is_sole ? view->regions[0]->name : title);
            table_clear(&table);
        }
        free(title);
    }
    for (size_t i = 0; table_footnote(i); i++) printf("%s%s\n", i ? "" : "\n", table_footnote(i));
}
