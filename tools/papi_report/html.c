#include "papi_report/html.h"

#include <stdlib.h>
#include <string.h>

extern const char page_style[];
__asm__(".pushsection .rodata\n"
        ".globl page_style\n"
        ".hidden page_style\n"
        "page_style: .incbin \"" STYLE_FILE "\"\n"
        ".byte 0\n"
        ".popsection");

enum { MOST_NOTES = 100 };

void print_escaped(const char *text) {
    char *shown = printable(text);
    for (const char *at = shown; *at; at++) printf(strchr("<>&\"'", *at) ? "&#%d;" : "%c", *at);
    free(shown);
}

void print_element(const char *tag, const char *text) {
    printf("<%s>", tag);
    print_escaped(text);
    printf("</%s>", tag);
}

void begin_page(const char *title) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" "
          "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
          stdout);
    print_element("title", title);
    printf("\n<style>\n%s</style></head><body>\n<header>", page_style);
}

void end_page(void) {
    printf("</main><footer>papi_report, Papillon %s</footer></body></html>\n", papillon_version());
}

/* The values of `notes` are reasons, or numbers of files. */
static void print_list(json_t *notes, const char *noun, bool is_open) {
    size_t count = json_object_size(notes), shown = 0;
    if (count == 0) return;
    printf("<details class=\"wide\"%s><summary>%zu %s%s</summary><ul>\n", is_open ? " open" : "",
           count, noun, plural(count));
    const char *text;
    json_t *value;
    json_object_foreach(notes, text, value) {
        if (shown++ == MOST_NOTES) break;
        fputs("<li>", stdout);
        print_escaped(text);
        if (json_is_string(value)) print_element("small", json_string_value(value));
        if (json_integer_value(value) > 1)
            printf("<small>%lld files</small>", json_integer_value(value));
        puts("</li>");
    }
    puts(shown > MOST_NOTES ? "<li>The rest are in --json.</li></ul></details>"
                            : "</ul></details>");
}

void print_notes(const struct run *run) {
    print_list(run->skipped, "skipped file", true);
    print_list(run->notes, "note", json_object_size(run->notes) <= 3);
}

void say_if_fewer(const struct view *fewer, const struct view *view) {
    if (fewer->region_count < view->region_count)
        printf("<p>These are the %zu longest of %zu regions; --csv and --json have all.</p>\n",
               fewer->region_count, view->region_count);
}

void print_tab(const char *group, size_t number, const char *label) {
    printf("<input type=\"radio\" name=\"%s\" id=\"%s%zu\"%s><label for=\"%s%zu\">", group, group,
           number, number == 0 ? " checked" : "", group, number);
    print_escaped(label);
    fputs("</label>", stdout);
}

static void print_headings(const struct table *table, const char *title, const char *picture) {
    fputs("<thead><tr class=\"spans\"><td></td>", stdout);
    for (size_t field = 0; table->headings[field].name;) {
        const char *span = table->headings[field].span;
        size_t width = 0;
        for (; table->headings[field].name && table->headings[field].span == span; field++)
            width += table->widths[field] > 0;
        if (width > 0 && span) printf("<th colspan=\"%zu\">%s</th>", width, span);
        if (width > 0 && !span) printf("<td colspan=\"%zu\"></td>", width);
    }
    fputs("</tr><tr>", stdout);
    print_element("th", title);
    for (size_t field = 0; table->headings[field].name; field++)
        if (table->widths[field] > 0) print_element("th", table->headings[field].name);
    if (picture) print_element("th", picture);
    puts("</tr></thead>");
}

static void print_row(const struct table *table, const struct row *row,
                      const struct decoration *decoration) {
    printf("<tr><th style=\"padding-left:%zuem\" title=\"", row->depth);
    print_escaped(row->label);
    fputs("\">", stdout);
    if (decoration->print_key) decoration->print_key(row, decoration->context);
    print_element("bdi", row->label);
    fputs("</th>", stdout);
    for (size_t field = 0; table->headings[field].name; field++)
        if (table->widths[field] > 0)
            print_element("td", row->fields[field] ? row->fields[field] : "");
    if (decoration->print_picture) {
        fputs("<td class=\"strip\">", stdout);
        decoration->print_picture(row, decoration->context);
        fputs("</td>", stdout);
    }
    puts("</tr>");
}

void print_html_tables(const struct view *view, const struct layout *layout,
                       const struct decoration *decoration) {
    puts("<div class=\"tabs\">");
    struct table table = {.groups_digits = true};
    for (size_t number = 0; number < table_count(view); number++) {
        if (view->region_count > 1) print_tab("tab", number, view->columns[number]->name);
        char *title = table_fill(&table, view, layout, number);
        fputs("<div class=\"panel\"><table>", stdout);
        print_headings(&table, title,
                       decoration->print_picture ? decoration->picture_heading : NULL);
        for (size_t i = 0; i < table.count; i++) print_row(&table, &table.rows[i], decoration);
        fputs("</table>", stdout);
        if (table.remark) print_element("p", table.remark);
        puts("</div>");
        table_clear(&table);
        free(title);
    }
    puts("</div>");
    for (size_t i = 0; table_footnote(i); i++) print_element("p", table_footnote(i));
}
