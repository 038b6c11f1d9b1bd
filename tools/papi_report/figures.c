#include "papi_report/figures.h"

#include "common/ascii.h"
#include "papi_report/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const over_names[OVERS] = {"threads", "ranks", "nodes"};
const char *const side_names[SIDES] = {"inclusive", "exclusive"};
const char *const kind_names[] = {"time", "visits", "metric", "event"};

static const struct statistics no_statistics = {0, NAN, NAN, NAN, NAN, 0};

static struct statistics statistics_of(const struct spread *spread, const struct column *column) {
    if (spread->count == 0) return no_statistics;
    long double unit = column->kind == KIND_TIME ? 1e9L : 1;
    /* A mean of ratios would mislead. */
    long double mean = column->kind == KIND_METRIC ? NAN : spread->sum / spread->count;
    bool is_load = !column->is_level && spread->lowest >= 0 && mean > 0;
    return (struct statistics){spread->count,
                               spread->lowest / unit,
                               mean / unit,
                               spread->highest / unit,
                               is_load ? fmaxl(100 * (spread->highest - mean) / mean, 0) : NAN,
                               spread->highest_at};
}

static const struct spread *spread_to_total(const struct region *region,
                                            const struct column *column, enum side side) {
    const struct cell *cell = &region->cells[column->position];
    return column->scope == SCOPE_THREAD ? &cell->threads[side] : &cell->ranks[side];
}

static bool is_partial(const struct region *region, const struct column *column, enum side side) {
    const struct cell *time = &region->cells[TIME_COLUMN];
    const size_t visitors[SCOPES] = {time->threads[INCLUSIVE].count, time->ranks[INCLUSIVE].count,
                                     time->pick_count};
    return spread_to_total(region, column, side)->count < visitors[column->scope];
}

/* A level has one only where it is the sole value. */
static long double total_of(const struct run *run, const struct region *region,
                            const struct column *column, enum side side) {
    const struct spread *spread = spread_to_total(region, column, side);
    bool may_add = !column->is_level && !(column->scope == SCOPE_NODE && run->lacks_hosts);
    if (spread->count == 0 || (spread->count > 1 && !may_add)) return NAN;
    return column->kind == KIND_TIME ? spread->sum / 1e9L : spread->sum;
}

/* Its terms must all cover the same work, so none may be partial. */
static void evaluate(const struct run *run, const struct region *region,
                     const struct column *metric, enum side side, struct figure *figure) {
    double *values = tool_resize(NULL, run->column_count, sizeof *values);
    for (size_t i = 0; i < metric->term_count; i++) {
        const struct column *term = run->columns[metric->terms[i]];
        values[term->position] =
            is_partial(region, term, side) ? NAN : (double)total_of(run, region, term, side);
        figure->share = fmin(figure->share, region->cells[term->position].share);
    }
    const struct spread *time = &region->cells[TIME_COLUMN].threads[side];
    double value = papillon_metric_evaluate(metric->compiled, values, time->highest / 1e9);
    if (time->count > 0 && isfinite(value)) figure->total = value;
    free(values);
}

struct figure figure_of(const struct run *run, const struct region *region,
                        const struct column *column, enum side side) {
    struct figure figure = {NAN, .share = 1, {no_statistics, no_statistics, no_statistics}};
    if (!region || !column) return figure;
    const struct cell *cell = &region->cells[column->position];
    bool is_by_node = column->scope == SCOPE_NODE && column->kind == KIND_EVENT;
    figure.share = cell->share;
    figure.over[OVER_THREADS] = statistics_of(&cell->threads[side], column);
    figure.over[is_by_node ? OVER_NODES : OVER_RANKS] = statistics_of(&cell->ranks[side], column);
    if (column->kind == KIND_METRIC) {
        evaluate(run, region, column, side, &figure);
    } else if (!column->is_level) {
        figure.total = total_of(run, region, column, side);
        figure.is_partial = !isnan(figure.total) && is_partial(region, column, side);
    }
    return figure;
}

double run_seconds(const struct run *run) {
    long double sum = 0;
    for (const struct region *region = run->root.first_child; region; region = region->next_sibling)
        sum += region->cells[TIME_COLUMN].threads[INCLUSIVE].sum;
    return (double)(sum / 1e9L);
}

static bool matches(const char *pattern, const struct column *column) {
    return column->kind != KIND_VARIABLE &&
           (ascii_equal(pattern, column->name) || ascii_matches(pattern, column->name));
}

struct view view_new(const struct run *run, const text_list_t *patterns, size_t depth) {
    struct view view = {run, tool_allocate(run->column_count, sizeof *view.columns),
                        tool_allocate(run->region_count, sizeof *view.regions), 0, 0};
    bool *is_chosen = tool_allocate(run->column_count, sizeof *is_chosen);
    for (size_t pattern = 0; pattern < patterns->count; pattern++) {
        bool is_found = false;
        for (size_t i = 0; i < run->column_count; i++)
            if (matches(patterns->items[pattern], run->columns[i])) is_found = is_chosen[i] = true;
        if (!is_found)
            tool_fail("no event or metric is called %s; without -e all are shown",
                      patterns->items[pattern]);
    }
    for (enum kind kind = 0; kind < KIND_VARIABLE; kind++)
        for (size_t i = 0; i < run->column_count; i++)
            if (run->columns[i]->kind == kind && (is_chosen[i] || patterns->count == 0))
                view.columns[view.column_count++] = run->columns[i];
    for (size_t i = 0; i < run->region_count; i++)
        if (run->regions[i]->depth < depth) view.regions[view.region_count++] = run->regions[i];
    free(is_chosen);
    return view;
}

void view_free(struct view *view) {
    free(view->columns);
    free(view->regions);
}

char *path_of(const struct region *region) {
    enum { MOST_LEVELS = 32 }; /* or the paths of a deep recursion would take gigabytes */
    const char *names[MOST_LEVELS + 1];
    size_t count = 0, size = 0;
    for (; region->parent && count <= MOST_LEVELS; region = region->parent, count++) {
        names[count] = count < MOST_LEVELS ? region->name : "...";
        size += strlen(names[count]) + 1;
    }
    char *path = tool_allocate(size, 1), *end = path;
    while (count-- > 0) end = stpcpy(stpcpy(end, names[count]), count > 0 ? "/" : "");
    return path;
}

char *size_of(const struct run *run) {
    return tool_format(run->lacks_hosts ? "%zu rank%s, %zu thread%s"
                                        : "%zu rank%s, %zu thread%s, %zu node%s",
                       run->rank_count, plural(run->rank_count), run->thread_count,
                       plural(run->thread_count), run->hosts.count, plural(run->hosts.count));
}
