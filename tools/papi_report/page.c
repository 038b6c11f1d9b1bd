#include "papi_report/page.h"

#include "papi_report/charts.h"
#include "papi_report/summary.h"

#include <math.h>
#include <stdlib.h>

extern const char page_style[];
__asm__(".pushsection .rodata\n"
        ".globl page_style\n"
        ".hidden page_style\n"
        "page_style: .incbin \"" STYLE_FILE "\"\n"
        ".byte 0\n"
        ".popsection");

enum { MOST_ROWS = 200, MOST_NOTES = 100 };

static void print_element(const char *tag, const char *text) {
    printf("<%s>", tag);
    print_escaped(text);
    printf("</%s>", tag);
}

static void print_fact(long double number, const char *noun, bool may_be_plural) {
    char text[NUMBER_SIZE];
    printf("<li><b>%s</b>%s%s</li>\n", show_number(number, true, text), noun,
           may_be_plural ? plural((size_t)number) : "");
}

static void print_header(const struct run *run) {
    const char *subject = run->command ? run->command : run->source;
    fputs("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" "
          "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
          stdout);
    print_element("title", subject);
    printf("\n<style>\n%s</style></head><body>\n<header><div>", page_style);
    print_element("h1", subject);
    print_element("p", run->cpu ? run->cpu : "");
    puts("</div><ul>");
    double longest = 0;
    for (const struct region *region = run->root.first_child; region; region = region->next_sibling)
        longest = fmax(longest, region->cells[TIME_COLUMN].threads[INCLUSIVE].highest);
    print_fact(longest / 1e9, "seconds, longest region", false);
    print_fact(run->region_count, "region", true);
    print_fact(run->thread_count, "thread", true);
    print_fact(run->rank_count, "rank", true);
    if (!run->lacks_hosts) print_fact(run->hosts.count, "node", true);
    puts("</ul></header><main>");
}

/* The values of `notes` are reasons, or numbers of files. */
static void print_notes(json_t *notes, const char *noun, bool is_open) {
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

static void print_headings(const struct table *table, const char *title, bool has_strips) {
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
    puts(has_strips ? "<th>By rank</th></tr></thead>" : "</tr></thead>");
}

/* A table of the given columns in the view's regions: one of the two lists has one entry. */
static void print_table(const struct view *view, const struct column **columns, size_t count,
                        const char *title, const struct palette *palette) {
    const struct run *run = view->run;
    double seconds = run_seconds(run);
    bool has_strips = run->rank_count > 1, is_sole = view->region_count == 1;
    struct table table = {summary_headings, .groups_digits = true};
    for (size_t i = 0; i < count * view->region_count; i++) {
        const struct region *region = view->regions[i / count];
        char *label = title_of(columns[i % count]);
        table_add_row(&table, is_sole ? label : region->name, region->depth);
        fill_summary_row(&table, view, region, columns[i % count], &seconds);
        free(label);
    }
    fputs("<div class=\"panel\"><table>", stdout);
    print_headings(&table, title, has_strips);
    for (size_t i = 0; i < table.count; i++) {
        const struct row *row = &table.rows[i];
        const struct region *region = view->regions[i / count];
        printf("<tr><th style=\"padding-left:%zuem\" title=\"", row->depth);
        print_escaped(row->label);
        fputs("\">", stdout);
        if (!is_sole) printf("<i class=\"c%zu\"></i>", colour_of(palette, region));
        print_element("bdi", row->label);
        fputs("</th>", stdout);
        for (size_t field = 0; table.headings[field].name; field++)
            if (table.widths[field] > 0)
                print_element("td", row->fields[field] ? row->fields[field] : "");
        if (has_strips) {
            fputs("<td class=\"strip\">", stdout);
            print_rank_strip(run, &region->cells[columns[i % count]->position]);
            fputs("</td>", stdout);
        }
        puts("</tr>");
    }
    puts("</table></div>");
    table_clear(&table);
}

static void print_tabs(const struct view *view, const struct palette *palette) {
    for (size_t i = 0; i < view->column_count; i++) {
        printf("<input type=\"radio\" name=\"tab\" id=\"tab%zu\"%s><label for=\"tab%zu\">", i,
               i == 0 ? " checked" : "", i);
        print_escaped(view->columns[i]->name);
        fputs("</label>", stdout);
        char *title = title_of(view->columns[i]);
        print_table(view, view->columns + i, 1, title, palette);
        free(title);
    }
}

static void print_numbers(const struct view *view, const struct palette *palette) {
    struct view fewer = longest_regions(view, MOST_ROWS);
    fputs("<section class=\"wide\"><h2>Counts and metrics <small>Exclusive leaves out inner "
          "regions. Imbalance is how far the maximum is above the mean.</small></h2>"
          "<div class=\"tabs\">\n",
          stdout);
    if (fewer.region_count == 1)
        print_table(&fewer, fewer.columns, fewer.column_count, fewer.regions[0]->name, palette);
    else
        print_tabs(&fewer, palette);
    puts("</div>");
    if (fewer.region_count < view->region_count)
        printf("<p>These are the %zu longest of %zu regions; --csv and --json have all.</p>\n",
               fewer.region_count, view->region_count);
    if (view->run->rank_count > view->run->bin_count)
        puts("<p>A bar by rank stands for neighbouring ranks: solid up to the least of them, and "
             "pale up to the greatest.</p>");
    for (size_t i = 0; table_footnote(i); i++) print_element("p", table_footnote(i));
    puts("</section>");
    free(fewer.regions);
}

void print_page(const struct view *view) {
    const struct run *run = view->run;
    struct palette palette = palette_of(run);
    print_header(run);
    print_notes(run->skipped, "skipped file", true);
    print_notes(run->notes, "note", json_object_size(run->notes) <= 3);
    print_region_chart(view, &palette);
    print_topdown_chart(view);
    print_rank_chart(run, &palette);
    if (view->region_count > 0)
        print_numbers(view, &palette);
    else
        puts("<section>No region was completed.</section>");
    printf("</main><footer>papi_report, Papillon %s</footer></body></html>\n", papillon_version());
}
