#include "papi_report/summary.h"

#include "papi_report/findings.h"
#include "papi_report/origins.h"
#include "papi_report/topdown.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TOTAL, OWN, PERCENT, LEVEL, LEVEL_PEAK, LAST_READING, VALUE_FIELDS };
enum { COUNT = VALUE_FIELDS, LOWEST, MEAN, HIGHEST, IMBALANCE, HIGHEST_AT };
enum { FROM_MEAN = VALUE_FIELDS };

static const char total[] = "total", level[] = "level", threads[] = "over threads",
                  ranks[] = "over ranks", nodes[] = "over nodes", devices[] = "over devices";

// clang-format off
#define VALUES(whole) \
    {whole, "Inclusive", false}, {whole, "Exclusive", false}, {whole, "Share", false}, \
    {level, "Mean", false}, {level, "Peak", false}, {level, "Value", false}
#define HEADINGS(span) {VALUES(total), \
    {span, "N", false}, {span, "Min", true}, {span, "Mean", false}, {span, "Max", false}, \
    {span, "Imbalance", false}, {span, "Max at", false}, {0}}

static const struct heading headings_over[OVERS][MOST_FIELDS + 1] = {
    HEADINGS(threads), HEADINGS(ranks), HEADINGS(nodes), HEADINGS(devices)};
static const struct heading sample_headings[] = {VALUES(NULL), {NULL, "From mean", false}, {0}};
// clang-format on

static void set_values(struct table *table, const struct run *run, const struct column *column,
                       const struct figure *whole, const struct figure *own) {
    table_set_figure(table, TOTAL, whole->total, whole);
    table_set_figure(table, column->combine == COMBINE_MEAN ? LEVEL : LAST_READING, whole->level,
                     whole);
    table_set_figure(table, LEVEL_PEAK, whole->peak, whole);
    if (run->region_count == 1) return;
    table_set_figure(table, OWN, own->total, own);
    bool is_regions_row = table->rows[table->count - 1].region != NULL;
    if (column->kind == KIND_TIME && run_seconds(run) > 0 && is_regions_row)
        table_set(table, PERCENT, "%.1Lf%%", 100 * whole->total / run_seconds(run));
}

/* The count is left out where it is that of the whole run. */
static void set_statistics(struct table *table, const struct run *run,
                           const struct statistics *spread, enum over over) {
    if (table->headings != headings_over[over])
        table_set(table, COUNT, "%zu %s", spread->count, over_names[over]);
    else if (spread->count != count_over(run, over))
        table_set_number(table, COUNT, spread->count);
    table_set_number(table, LOWEST, spread->lowest);
    table_set_number(table, MEAN, spread->mean);
    table_set_number(table, HIGHEST, spread->highest);
    if (spread->count > 1 && !isnan(spread->imbalance))
        table_set(table, IMBALANCE, "%.1Lf%%", spread->imbalance);
    if (spread->highest == spread->lowest && spread->count > 1) return;
    char *name = name_of(run, spread->highest_at);
    table_set(table, HIGHEST_AT, "%s", name);
    free(name);
}

static void fill_summary_row(struct table *table, const struct view *view,
                             const struct region *region, const struct column *column,
                             const void *context) {
    (void)context;
    struct figure whole = figure_of(view->run, region, column, INCLUSIVE);
    struct figure own = figure_of(view->run, region, column, EXCLUSIVE);
    enum over over = finest_over(view->run, column);
    const struct statistics *spread = &whole.over[over];
    bool has_statistics = spread->count > 0 && count_over(view->run, over) > 1;
    if (table->count == 1) table->headings = headings_over[over];
    if (has_statistics) whole.level = NAN; /* it is among them */
    set_values(table, view->run, column, &whole, &own);
    if (has_statistics) set_statistics(table, view->run, spread, over);
    if (has_statistics && column->kind == KIND_METRIC && whole.total > spread->highest * 1.0001L)
        table->remark =
            "Inclusive is above Max because it is of all together, and Max of one alone.";
    if (column->kind == KIND_TIME && has_statistics && !table->remark)
        table->remark = "Total times add up all threads. The elapsed time is under Max.";
}

struct layout summary_layout(void) {
    return (struct layout){headings_over[OVER_THREADS], fill_summary_row, NULL};
}

static void fill_sample_rows(struct table *table, const struct view *view,
                             const struct region *region, const struct column *column,
                             const void *context) {
    (void)context;
    struct figure whole = figure_of(view->run, region, column, INCLUSIVE);
    struct figure own = figure_of(view->run, region, column, EXCLUSIVE);
    set_values(table, view->run, column, &whole, &own);
    const struct sample *end = region->samples + region->sample_count; /* it has one at least */
    long double sum = 0, count = 0;
    for (const struct sample *sample = region->samples; sample < end; sample++) {
        long double value = figure_in(sample, region, column, INCLUSIVE).total;
        if (isfinite(value)) sum += value, count++;
    }
    for (const struct sample *sample = region->samples; sample < end; sample++) {
        const struct place *place = &view->run->places[sample->place];
        char *name = name_of(view->run, place);
        table_add_row(table, name, region->depth + 1);
        free(name);
        whole = figure_in(sample, region, column, INCLUSIVE);
        own = figure_in(sample, region, column, EXCLUSIVE);
        set_values(table, view->run, column, &whole, &own);
        if (column->kind != KIND_METRIC && count > 1 && sum > 0 && isfinite(whole.total))
            table_set(table, FROM_MEAN, "%+.1Lf%%", 100 * (whole.total * count / sum - 1));
        if ((column->scope == SCOPE_NODE && place->rank >= 0) ||
            (column->scope == SCOPE_PROCESS && place->thread >= 0))
            table->remark = "Rows that share a counter of the node or process each show all of it. "
                            "The total counts it once.";
    }
    if (column->kind == KIND_TIME && !table->remark && region->sample_count > 0 &&
        region->sample_count < tally_spread(&region->threads, TIME_COLUMN, INCLUSIVE).count)
        table->remark = "A region's time adds up all threads. A rank's or node's is that of its "
                        "longest thread.";
}

static void print_line(const char *prefix, char *text) {
    if (!text) return;
    char *shown = printable(text);
    fputs(prefix, stdout);
    print_wrapped(shown, strlen(prefix), strlen(prefix));
    free(shown);
    free(text);
}

void print_run_lines(const char *prefix, const struct run *run) {
    char *size = size_of(run), *indent = tool_format("%*s", (int)strlen(prefix), "");
    print_line(prefix, tool_format("%s: %s", run->command ? run->command : run->source, size));
    print_line(indent, period_of(run));
    print_line(indent, ending_of(run));
    free(indent);
    free(size);
}

void print_summary(const struct view *view, bool with_findings) {
    print_run_lines("", view->run);
    if (view->region_count == 0) puts("No region was completed.");
    if (with_findings) print_findings(view->run);
    struct layout layout = summary_layout();
    print_tables(view, &layout);
    print_trees(view);
}

void print_samples(const struct view *view) {
    print_run_lines("", view->run);
    if (view->region_count == 0) puts("No region was completed.");
    print_tables(view, &(struct layout){sample_headings, fill_sample_rows, NULL});
}
