#include "papi_report/table.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GAP = 2, DEEPEST_INDENT = 16, WIDEST_FIELD = 32, ROOM_FOR_LABELS = 18, MOST_FOOTNOTES = 8 };

static const char *footnotes[MOST_FOOTNOTES + 1];

void table_add_footnote(const char *text) {
    size_t at = 0;
    while (at + 1 < MOST_FOOTNOTES && footnotes[at] && footnotes[at] != text) at++;
    footnotes[at] = text;
}

const char *table_footnote(size_t index) { return footnotes[index]; }

void table_add_row(struct table *table, const char *label, size_t depth) {
    table->rows = with_room(table->rows, table->count, sizeof *table->rows);
    struct row *row = &table->rows[table->count++];
    *row = (struct row){printable(label), .depth = depth};
    if (depth <= DEEPEST_INDENT) return;
    /* Further in, its level is given as a number. */
    char *name = row->label;
    *row = (struct row){tool_format("[%zu] %s", depth + 1, name), .depth = DEEPEST_INDENT};
    free(name);
}

/* Only the name of a host or device is this long, and its end tells it from others as often as its
 * beginning. */
static char *shortened(const char *text) {
    enum { KEPT = (WIDEST_FIELD - 3) / 2 };
    char *shown = printable(text);
    size_t length = strlen(shown), head = KEPT, tail = length - KEPT;
    if (length <= WIDEST_FIELD) return shown;
    while ((shown[head] & 0xc0) == 0x80) head--;
    while ((shown[tail] & 0xc0) == 0x80) tail++;
    char *shorter = tool_format("%.*s...%s", (int)head, shown, shown + tail);
    free(shown);
    return shorter;
}

void table_set(struct table *table, size_t field, const char *format, ...) {
    char text[8 * NUMBER_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char *shown = table->rows[table->count - 1].fields[field] = shortened(text);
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
    if (figure->share < 1)
        table_add_footnote("~ An estimate: the event took turns with others on a counter.");
    if (figure->is_partial)
        table_add_footnote(
            "* Partial: some ranks or threads have no value, or not for the whole run.");
    table_set(table, field, "%s%s%s", figure->share < 1 ? "~" : "",
              (table->is_brief ? show_briefly : show_number)(number, table->groups_digits, text),
              figure->is_partial ? "*" : "");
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
    long owed = (long)label_width - (long)(indent + width_of(row->label));
    size_t unused = 0; /* before its first field, which a long label may take */
    for (size_t field = 0; table->headings[field].name; field++) {
        if (table->widths[field] == 0) continue;
        unused += GAP + table->widths[field];
        if (!row->fields[field]) continue;
        unused -= GAP + width_of(row->fields[field]);
        break;
    }
    printf("%*s", (int)indent, "");
    if (owed + (long)unused >= 0) {
        fputs(row->label, stdout);
    } else {
        print_wrapped(row->label, indent, indent);
        owed = (long)label_width;
    }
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

static size_t width_of_fields(const struct table *table) {
    size_t width = 0;
    for (size_t field = 0; table->headings[field].name; field++)
        if (table->widths[field] > 0) width += GAP + table->widths[field];
    return width;
}

static size_t width_of_labels(const struct table *table) {
    size_t widest = 0;
    for (const struct row *row = table->rows; row < table->rows + table->count; row++) {
        size_t width = indent_of(row) + width_of(row->label);
        if (width > widest) widest = width;
    }
    return widest;
}

static bool is_too_wide(const struct table *table) {
    size_t labels = width_of_labels(table);
    return (labels < ROOM_FOR_LABELS ? labels : ROOM_FOR_LABELS) + width_of_fields(table) >
           LINE_WIDTH;
}

void table_print(const struct table *table, const char *title) {
    struct row heading = {printable(title), .depth = 0};
    size_t fields = width_of_fields(table), label_width = width_of_labels(table);
    size_t room = fields < LINE_WIDTH ? LINE_WIDTH - fields : 0;
    if (label_width < width_of(heading.label)) label_width = width_of(heading.label);
    if (label_width > room) label_width = room;
    bool has_title_line = width_of(heading.label) > label_width;
    for (size_t field = 0; table->headings[field].name; field++)
        heading.fields[field] = (char *)table->headings[field].name;

    bool is_terminal = isatty(STDOUT_FILENO);
    fputs(is_terminal ? "\n\033[1m" : "\n", stdout);
    if (has_title_line) {
        print_wrapped(heading.label, 0, 0);
        *heading.label = '\0';
    }
    print_spans(table, label_width);
    print_row(table, &heading, 0, label_width);
    if (is_terminal) fputs("\033[m", stdout);
    for (size_t i = 0; i < table->count; i++)
        print_row(table, &table->rows[i], indent_of(&table->rows[i]), label_width);
    if (table->remark) print_wrapped(table->remark, 0, 0);
    free(heading.label);
}

char *title_of(const struct column *column) {
    static const char *const levels[COMBINES] = {" (last reading)", " (level)", " (maximum)",
                                                 " (minimum)", " (of one visit)"};
    const char *remark = column->kind != KIND_EVENT    ? ""
                         : column->is_level            ? levels[column->combine]
                         : column->has_devices         ? " (whole device)"
                         : column->scope == SCOPE_NODE ? " (whole node)"
                                                       : "";
    return *column->unit ? tool_format("%s [%s]%s", column->name, column->unit, remark)
                         : tool_format("%s%s", column->name, remark);
}

size_t table_count(const struct view *view) {
    return view->region_count > 1 ? view->column_count : view->region_count;
}

char *table_fill(struct table *table, const struct view *view, const struct layout *layout,
                 size_t number) {
    bool is_sole = view->region_count == 1;
    table->headings = layout->headings;
    char *title = NULL;
    for (size_t i = 0; i < (is_sole ? view->column_count : view->region_count); i++) {
        const struct region *region = view->regions[is_sole ? 0 : i];
        const struct column *column = view->columns[is_sole ? i : number];
        char *name = tool_format("%s%s", region->name, region->was_open ? " (open)" : "");
        char *measure = title_of(column);
        if (region->was_open)
            table_add_footnote("(open) A visit had not ended, and is counted up to the report.");
        table_add_row(table, is_sole ? measure : name, region->depth);
        table->rows[table->count - 1].region = region;
        table->rows[table->count - 1].column = column;
        layout->fill_row(table, view, region, column, layout->context);
        free(title);
        title = is_sole ? name : measure;
        free(is_sole ? measure : name);
    }
    return title;
}

void print_tables(const struct view *view, const struct layout *layout) {
    struct table table = {.groups_digits = isatty(STDOUT_FILENO)};
    for (size_t number = 0; number < table_count(view); number++) {
        char *title = table_fill(&table, view, layout, number);
        if (is_too_wide(&table)) {
            table_clear(&table);
            table.is_brief = true;
            free(table_fill(&table, view, layout, number));
        }
        for (size_t field = 0; table.headings[field].name; field++)
            if (table.headings[field].is_optional && is_too_wide(&table)) table.widths[field] = 0;
        table_print(&table, title);
        table_clear(&table);
        free(title);
    }
    for (size_t i = 0; table_footnote(i); i++) printf("%s%s\n", i ? "" : "\n", table_footnote(i));
}
