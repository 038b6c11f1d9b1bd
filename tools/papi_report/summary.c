#include "papi_report/summary.h"

#include <math.h>
#include <stdlib.h>

enum { TOTAL, OWN, PERCENT, FIRST_STATISTIC };
enum { COUNT, LOWEST, MEAN, HIGHEST, IMBALANCE, HIGHEST_AT, STATISTICS };

static const char total[] = "total", nodes[] = "over nodes", ranks[] = "over ranks",
                  threads[] = "over threads";

// clang-format off
#define STATISTICS_OVER(span) \
    {span, "N"}, {span, "Min"}, {span, "Mean"}, {span, "Max"}, {span, "Imbalance"}, {span, "Max at"}

const struct heading summary_headings[] = {
    {total, "Inclusive"}, {total, "Exclusive"}, {total, "Share"},
    STATISTICS_OVER(ranks), STATISTICS_OVER(nodes), STATISTICS_OVER(threads), {0}};
// clang-format on

/* The count is left out where it is that of the whole run. Returns false if there is nothing to
 * tell apart. */
static bool set_statistics(struct table *table, const struct run *run, const struct figure *figure,
                           enum over over) {
    const size_t all[OVERS] = {run->thread_count, run->rank_count, run->hosts.count};
    const struct statistics *spread = &figure->over[over];
    if (spread->count == 0 || all[over] <= (over == OVER_THREADS ? run->rank_count : 1))
        return false;
    size_t first = FIRST_STATISTIC + STATISTICS * ((over + OVERS - OVER_RANKS) % OVERS);
    if (spread->count != all[over]) table_set_number(table, first + COUNT, spread->count);
    table_set_number(table, first + LOWEST, spread->lowest);
    table_set_number(table, first + MEAN, spread->mean);
    table_set_number(table, first + HIGHEST, spread->highest);
    if (!isnan(spread->imbalance))
        table_set(table, first + IMBALANCE, "%.1Lf%%", spread->imbalance);
    if (spread->highest > spread->lowest && over == OVER_NODES)
        table_set(table, first + HIGHEST_AT, "%s", run->hosts.items[spread->highest_at]);
    if (spread->highest > spread->lowest && over == OVER_RANKS)
        table_set(table, first + HIGHEST_AT, "rank %lld", spread->highest_at);
    return true;
}

void fill_summary_row(struct table *table, const struct view *view, const struct region *region,
                      const struct column *column, const void *all_seconds) {
    struct figure whole = figure_of(view->run, region, column, INCLUSIVE);
    struct figure own = figure_of(view->run, region, column, EXCLUSIVE);
    bool has_statistics = false;
    for (enum over over = 0; over < OVERS; over++)
        has_statistics |= set_statistics(table, view->run, &whole, over);
    /* A level has no total, but a sole value has no other place. */
    if (column->is_level && !has_statistics)
        whole.total = fmaxl(whole.over[OVER_RANKS].highest, whole.over[OVER_NODES].highest);
    table_set_figure(table, TOTAL, whole.total, &whole);
    if (view->run->region_count == 1) return;
    table_set_figure(table, OWN, own.total, &own);
    double seconds = *(const double *)all_seconds;
    if (column->kind == KIND_TIME && seconds > 0)
        table_set(table, PERCENT, "%.1Lf%%", 100 * whole.total / seconds);
}

void print_run_line(const char *prefix, const struct run *run) {
    char *subject = printable(run->command ? run->command : run->source), *size = size_of(run);
    printf("%s%s: %s\n", prefix, subject, size);
    free(subject);
    free(size);
}

void print_summary(const struct view *view) {
    double seconds = run_seconds(view->run);
    print_run_line("", view->run);
    if (view->region_count == 0) puts("No region was completed.");
    print_tables(view, summary_headings, fill_summary_row, &seconds);
}
