#include "papi_report/page.h"

#include "papi_report/charts.h"
#include "papi_report/diff.h"
#include "papi_report/findings.h"
#include "papi_report/html.h"
#include "papi_report/origins.h"
#include "papi_report/summary.h"
#include "papi_report/time_chart.h"
#include "papi_report/topdown.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = 200 };

static const char *subject_of(const struct run *run) {
    return run->command ? run->command : run->source;
}

/* Takes `text`, which came from malloc or is NULL. */
static void print_paragraph(const char *class, char *text) {
    if (!text) return;
    printf("<p class=\"%s\">", class);
    print_escaped(text);
    puts("</p>");
    free(text);
}

/* ---- One run ---- */

static void print_fact(long double number, const char *noun, bool may_be_plural) {
    char text[NUMBER_SIZE];
    printf("<li><b>%s</b>%s%s</li>\n", show_number(number, true, text), noun,
           may_be_plural ? plural((size_t)number) : "");
}

static void print_header(const struct run *run) {
    fputs("<div>", stdout);
    print_element("h1", subject_of(run));
    print_element("p", run->cpu ? run->cpu : "");
    print_paragraph("period", period_of(run));
    puts("</div><ul>");
    double longest = 0;
    for (const struct region *region = run->root.first_child; region; region = region->next_sibling)
        longest = fmax(longest, tally_spread(&region->threads, TIME_COLUMN, INCLUSIVE).highest);
    print_fact(longest / 1e9, "seconds, longest region", false);
    print_fact(run->region_count, "region", true);
    print_fact(run->thread_count, "thread", true);
    print_fact(run->rank_count, "rank", true);
    if (!run->lacks_hosts) print_fact(run->node_count, "node", true);
    puts("</ul></header><main>");
    print_paragraph("alert wide", ending_of(run));
}

static void print_finding_cards(const struct run *run) {
    struct findings findings = findings_of(run);
    if (findings.count == 0) return;
    printf("<section class=\"wide\"><h2>%s</h2><ol class=\"findings\">\n", findings.title);
    for (const struct finding *finding = findings.items; finding < findings.items + findings.count;
         finding++) {
        fputs("<li><b>", stdout);
        print_element("bdi", finding->name);
        printf("</b> %s", finding->time);
        for (enum remark remark = 0; remark < REMARKS; remark++)
            if (finding->remarks[remark]) print_element("p", finding->remarks[remark]);
        puts("</li>");
    }
    puts("</ol></section>");
    findings_free(&findings);
}

struct page {
    const struct run *run;
    struct palette palette;
};

static void print_colour(const struct row *row, const void *page) {
    printf("<i class=\"c%zu\"></i>", colour_of(&((const struct page *)page)->palette, row->region));
}

static void print_ranks(const struct row *row, const void *page) {
    print_rank_strip(((const struct page *)page)->run, cell_of(row->region, row->column->position));
}

static void print_numbers(const struct view *view, const struct page *page) {
    struct view fewer = longest_regions(view, MOST_ROWS);
    struct layout layout = summary_layout();
    fputs("<section class=\"wide\"><h2>Counts and metrics <small>Exclusive leaves out inner "
          "regions. Imbalance is how far the maximum is above the mean.</small></h2>",
          stdout);
    print_html_tables(&fewer, &layout,
                      &(struct decoration){fewer.region_count > 1 ? print_colour : NULL, "By rank",
                                           view->run->rank_count > 1 ? print_ranks : NULL, page});
    say_if_fewer(&fewer, view);
    if (view->run->rank_count > view->run->bin_count)
        puts("<p>A bar by rank stands for neighbouring ranks: solid up to the least of them, and "
             "pale up to the greatest.</p>");
    puts("</section>");
    free(fewer.regions);
}

void print_page(const struct view *view, const struct groups *groups) {
    const struct run *run = view->run;
    struct page page = {run, palette_of(run)};
    begin_page(subject_of(run));
    print_header(run);
    print_notes(run);
    print_finding_cards(run);
    print_region_chart(view, &page.palette);
    print_topdown_chart(view);
    print_rank_chart(run, &page.palette);
    print_tree_section(view);
    print_time_chart(view, groups);
    if (view->region_count > 0)
        print_numbers(view, &page);
    else
        puts("<section>No region was completed.</section>");
    end_page();
}

/* ---- A comparison ---- */

static void print_half(const struct comparison *comparison, enum when when) {
    const struct run *run = comparison->runs[when].items[0];
    size_t count = comparison->counted[when];
    printf("<section><h2>%s <small>", when == BEFORE ? "Before" : "After");
    printf(count > 1 ? "the mean of %zu runs" : "%zu run", count);
    fputs("</small></h2>", stdout);
    print_element("bdi", subject_of(run));
    print_paragraph("size", size_of(run));
    print_paragraph("period", period_of(run));
    print_paragraph("alert", ending_of(run));
    puts("</section>");
}

/* Every bar has the same scale, on which a change of 100% reaches the edge. */
static void print_change_bar(const struct row *row, const void *comparison) {
    struct change change = change_in(comparison, row->region, row->column, INCLUSIVE);
    if (isnan(change.percent)) return;
    long double reach = fminl(fabsl(change.percent), 100) / 2;
    long double noise = 100 * change.noise / fabsl(change.means[BEFORE].total);
    fputs("<div class=\"change\">", stdout);
    if (noise > 0)
        printf("<i class=\"noise\" style=\"left:%.2Lf%%;width:%.2Lf%%\"></i>",
               50 - fminl(noise, 100) / 2, fminl(noise, 100));
    printf("<i class=\"%s\" style=\"left:%.2Lf%%;width:%.2Lf%%\"></i></div>",
           change.is_within_noise ? "unsure"
           : change.percent > 0   ? "grew"
                                  : "fell",
           change.percent > 0 ? 50 : 50 - reach, reach);
}

struct ranking {
    double seconds;
    const struct region *region;
};

static int longest_first(const void *one, const void *other) {
    const struct ranking *a = one, *b = other;
    return a->seconds != b->seconds ? ORDER_OF(b->seconds, a->seconds)
                                    : ORDER_OF(a->region->id, b->region->id);
}

static int in_tree_order(const void *one, const void *other) {
    return ORDER_OF(((const struct ranking *)one)->region->id,
                    ((const struct ranking *)other)->region->id);
}

/* Those that are longest, before or after. The caller frees the regions. */
static struct view longest_compared(const struct comparison *comparison, const struct view *view) {
    struct ranking *all = tool_allocate(view->region_count, sizeof *all);
    for (size_t i = 0; i < view->region_count; i++) {
        struct change time =
            change_in(comparison, view->regions[i], view->run->columns[TIME_COLUMN], INCLUSIVE);
        all[i] = (struct ranking){(double)fmaxl(time.means[BEFORE].total, time.means[AFTER].total),
                                  view->regions[i]};
    }
    struct view fewer = *view;
    if (fewer.region_count > MOST_ROWS) fewer.region_count = MOST_ROWS;
    qsort(all, view->region_count, sizeof *all, longest_first);
    qsort(all, fewer.region_count, sizeof *all, in_tree_order);
    fewer.regions = tool_allocate(fewer.region_count, sizeof *fewer.regions);
    for (size_t i = 0; i < fewer.region_count; i++) fewer.regions[i] = all[i].region;
    free(all);
    return fewer;
}

void print_diff_page(const struct comparison *comparison, const struct view *view) {
    const char *subject = subject_of(comparison->runs[AFTER].items[0]);
    begin_page(subject);
    print_element("h1", subject);
    puts("</header><main>");
    for (enum when when = 0; when < WHENS; when++) print_half(comparison, when);
    print_notes(comparison->all);
    struct view fewer = longest_compared(comparison, view);
    struct layout layout = diff_layout(comparison);
    fputs("<section class=\"wide\"><h2>Changes <small>Times are those of the longest thread."
          "</small></h2>",
          stdout);
    print_html_tables(
        &fewer, &layout,
        &(struct decoration){NULL, "Inclusive, -100% to +100%", print_change_bar, comparison});
    fputs(
        "<ul class=\"keys\"><li><i class=\"fell\"></i>fell</li><li><i class=\"grew\"></i>grew</li>",
        stdout);
    puts(comparison->counted[BEFORE] + comparison->counted[AFTER] > WHENS
             ? "<li><i class=\"unsure\"></i>within the noise</li>"
               "<li><i class=\"noise\"></i>noise</li></ul>"
             : "</ul><p>These are single runs, so their noise is not known.</p>");
    say_if_fewer(&fewer, view);
    puts("</section>");
    free(fewer.regions);
    end_page();
}
