#include "papi_report/figures.h"

#include "common/ascii.h"
#include "papi_report/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const over_names[OVERS] = {"threads", "ranks", "nodes", "devices"};
const char *const side_names[SIDES] = {"inclusive", "exclusive"};
const char *const kind_names[] = {"time", "visits", "metric", "event"};

static struct figure no_figure(void) {
    struct figure figure = {NAN, .share = 1, .level = NAN, .peak = NAN};
    for (enum over over = 0; over < OVERS; over++)
        figure.over[over] = (struct statistics){0, NAN, NAN, NAN, NAN, NULL};
    return figure;
}

enum side sides_of(const struct column *column) {
    return column->is_level || column->kind == KIND_VISITS ? EXCLUSIVE : SIDES;
}

/* What is left beside inner regions is a difference of two clocks, and lies at other moments in
 * each thread. A rate over it could exceed what the threads can do. */
static bool has_side(const struct region *region, const struct column *column, enum side side) {
    return side < sides_of(column) &&
           !(side == EXCLUSIVE && column->is_rate && region->has_inner_regions);
}

static enum over over_to_total(const struct column *column) {
    if (column->scope == SCOPE_THREAD) return OVER_THREADS;
    if (column->scope == SCOPE_PROCESS || column->kind == KIND_METRIC) return OVER_RANKS;
    return column->has_devices ? OVER_DEVICES : OVER_NODES;
}

enum over finest_over(const struct run *run, const struct column *column) {
    enum over over = over_to_total(column);
    return over == OVER_THREADS && run->thread_count <= run->rank_count && !run->has_threads
               ? OVER_RANKS
               : over;
}

size_t count_over(const struct run *run, enum over over) {
    const size_t counts[OVERS] = {run->thread_count, run->rank_count, run->node_count,
                                  json_object_size(run->device_places)};
    return counts[over];
}

static struct spread spread_of(const struct region *region, const struct column *column,
                               enum over over, enum side side) {
    const struct tally *tally = over == OVER_THREADS ? &region->threads
                                : over == OVER_RANKS ? &region->ranks
                                                     : &region->nodes;
    return tally_spread(tally, column->position, side);
}

static struct statistics statistics_of(const struct run *run, struct spread spread,
                                       const struct column *column) {
    if (spread.count == 0) return no_figure().over[0];
    long double unit = column->kind == KIND_TIME ? 1e9L : 1;
    /* A mean of ratios would mislead. */
    bool has_mean = column->kind != KIND_METRIC && column->combine != COMBINE_NONE;
    long double mean = has_mean ? spread.sum / spread.count : NAN;
    bool is_load = !column->is_level && spread.lowest >= 0 && mean > 0;
    return (struct statistics){spread.count,
                               spread.lowest / unit,
                               mean / unit,
                               spread.highest / unit,
                               is_load ? fmaxl(100 * (spread.highest - mean) / mean, 0) : NAN,
                               &run->places[spread.highest_at]};
}

static bool is_partial(const struct run *run, const struct region *region,
                       const struct column *column, enum side side) {
    enum over over = over_to_total(column);
    if (over == OVER_DEVICES) return cell_of(region, column->position)->lacks_device;
    size_t visitors = over == OVER_NODES
                          ? region->node_count
                          : spread_of(region, run->columns[TIME_COLUMN], over, INCLUSIVE).count;
    return spread_of(region, column, over, side).count < visitors;
}

/* Levels of several threads or nodes have no sum. A variable sums the devices of one node, though,
 * as it would in one process. */
static long double total_of(const struct run *run, const struct region *region,
                            const struct column *column, enum side side) {
    struct spread spread = spread_of(region, column, over_to_total(column), side);
    if (spread.count == 0) return NAN;
    if (column->combine == COMBINE_MAXIMUM) return spread.highest;
    if (column->combine == COMBINE_MINIMUM) return spread.lowest;
    bool may_add = column->is_level ? column->has_devices && region->node_count == 1
                                    : !(column->scope == SCOPE_NODE && run->lacks_hosts);
    if (spread.count > 1 && !may_add) return NAN;
    return column->kind == KIND_TIME ? spread.sum / 1e9L : spread.sum;
}

/* Its terms must all cover the same work, so none may be partial. */
static void evaluate(const struct run *run, const struct region *region,
                     const struct column *metric, enum side side, struct figure *figure) {
    double *values = tool_resize(NULL, run->column_count, sizeof *values);
    for (size_t i = 0; i < metric->term_count; i++) {
        const struct column *term = run->columns[metric->terms[i]];
        values[term->position] =
            is_partial(run, region, term, side) ? NAN : (double)total_of(run, region, term, side);
        figure->share = fmin(figure->share, cell_of(region, term->position)->share);
    }
    struct spread time = tally_spread(&region->threads, TIME_COLUMN, side);
    double value = papillon_metric_evaluate(metric->compiled, values, time.highest / 1e9);
    if (time.count > 0 && isfinite(value)) figure->total = value;
    free(values);
}

static void set_level(const struct region *region, const struct column *column,
                      struct figure *figure) {
    const struct statistics *all = &figure->over[over_to_total(column)];
    figure->level = column->combine == COMBINE_MAXIMUM || all->count == 1 ? all->highest
                    : column->combine == COMBINE_MINIMUM                  ? all->lowest
                                                                          : all->mean;
    struct spread peaks = spread_of(region, column, over_to_total(column), PEAK);
    if (peaks.count > 0) figure->peak = peaks.highest;
}

struct figure figure_of(const struct run *run, const struct region *region,
                        const struct column *column, enum side side) {
    struct figure figure = no_figure();
    if (!region || !column || !has_side(region, column, side)) return figure;
    figure.share = cell_of(region, column->position)->share;
    enum over over = over_to_total(column);
    figure.over[over] = statistics_of(run, spread_of(region, column, over, side), column);
    if (over == OVER_THREADS)
        figure.over[OVER_RANKS] =
            statistics_of(run, spread_of(region, column, OVER_RANKS, side), column);
    if (column->kind == KIND_METRIC) {
        evaluate(run, region, column, side, &figure);
    } else if (column->is_level) {
        set_level(region, column, &figure);
    } else {
        figure.total = total_of(run, region, column, side);
        figure.is_partial = !isnan(figure.total) && is_partial(run, region, column, side);
    }
    return figure;
}

struct figure figure_in(const struct sample *sample, const struct region *region,
                        const struct column *column, enum side side) {
    struct figure figure = no_figure();
    if (!has_side(region, column, side)) return figure;
    const struct amount *amount = &sample->amounts->in[column->position];
    figure.share = amount->share;
    if (column->is_level && column->kind == KIND_EVENT) {
        figure.level = amount->value[INCLUSIVE];
        figure.peak = amount->value[PEAK];
    } else {
        figure.total = amount->value[side] / (column->kind == KIND_TIME ? 1e9L : 1);
    }
    return figure;
}

double run_seconds(const struct run *run) { return (double)(run->nanoseconds / 1e9L); }

double seconds_in(const struct region *region, enum side side) {
    return (double)(tally_spread(&region->threads, TIME_COLUMN, side).sum / 1e9L);
}

static int longest_first(const void *one, const void *other, void *side) {
    const struct region *a = *(struct region *const *)one, *b = *(struct region *const *)other;
    double first = seconds_in(a, *(enum side *)side), second = seconds_in(b, *(enum side *)side);
    return first != second ? ORDER_OF(second, first) : ORDER_OF(a->id, b->id);
}

const struct region **longest_of(const void *regions, size_t *count, size_t most, enum side side) {
    const struct region **copy = tool_allocate(*count, sizeof *copy);
    memcpy(copy, regions, *count * sizeof *copy);
    qsort_r(copy, *count, sizeof *copy, longest_first, &side);
    if (*count > most) *count = most;
    return copy;
}

static bool matches(const char *pattern, const struct column *column) {
    return column->kind != KIND_VARIABLE &&
           (ascii_equal(pattern, column->name) || ascii_matches(pattern, column->name) ||
            (strstr(column->name, ":::") && ascii_equal(pattern, strstr(column->name, ":::") + 3)));
}

struct view view_new(const struct run *run, const text_list_t *patterns, size_t depth) {
    struct view view = {run, tool_allocate(run->column_count, sizeof *view.columns),
                        tool_allocate(run->region_count, sizeof *view.regions), .depth = depth};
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

char *name_of(const struct run *run, const struct place *place) {
    if (place->device || place->rank < 0)
        return tool_format("%s", place->device ? place->device : place->host);
    char rank[NUMBER_SIZE] = "", process[NUMBER_SIZE] = "", thread[NUMBER_SIZE] = "";
    if (place->is_further_process) snprintf(process, sizeof process, " pid %lld", place->pid);
    if (place->thread >= 0 && run->has_threads)
        snprintf(thread, sizeof thread, " thread %lld", place->thread);
    if (run->rank_count > 1 || run->launched_ranks > 1 || (!*process && !*thread))
        snprintf(rank, sizeof rank, " rank %lld", place->rank);
    char *name = tool_format("%s%s%s", rank, process, thread);
    return memmove(name, name + 1, strlen(name));
}
