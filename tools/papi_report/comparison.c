#include "papi_report/comparison.h"

#include "papi_report/definitions.h"
#include "papi_report/words.h"

#include <math.h>
#include <stdlib.h>

static const char *const when_names[WHENS] = {"before", "after"};

static bool is_incomplete(const struct run *run) {
    return run->lacks_files || json_object_size(run->endings) > 0;
}

static void choose_runs(struct comparison *comparison, enum when when) {
    struct runs *runs = &comparison->runs[when];
    size_t complete = 0;
    for (size_t i = 0; i < runs->count; i++) {
        struct run *run = runs->items[i];
        if (is_incomplete(run)) continue;
        runs->items[i] = runs->items[complete];
        runs->items[complete++] = run;
    }
    comparison->counted[when] = complete > 0 ? complete : runs->count;
    for (size_t i = complete; i < runs->count; i++) {
        const struct run *run = runs->items[i];
        char *note = tool_format("%s: a run in %s %s, so %s", when_names[when], run->source,
                                 run->lacks_files ? "lacks ranks" : "was cut short",
                                 complete > 0 ? "it is left out" : "no change is given");
        json_object_set_new_nocheck(comparison->all->notes, note, json_integer(1));
        free(note);
    }
}

static void add_columns_and_notes(struct run *all, const struct run *run, enum when when) {
    for (size_t i = 0; i < run->column_count; i++) {
        const struct column *own = run->columns[i];
        if (own->kind == KIND_VARIABLE || run_find_column(all, own->kind, own->name)) continue;
        struct column *added = run_add_column(all, own->kind, own->name, own->unit);
        added->scope = own->scope;
        added->is_level = own->is_level;
        added->combine = own->combine;
        added->has_devices = own->has_devices;
        if (own->group) added->group = tool_format("%s", own->group);
        if (own->formula) added->formula = tool_format("%s", own->formula);
    }
    const char *text;
    json_t *count;
    json_object_foreach(run->notes, text, count) {
        char *note = tool_format("%s: %s", when_names[when], text);
        json_object_set_nocheck(all->notes, note, count);
        free(note);
    }
    json_object_update(all->skipped, run->skipped);
}

/* papi_stat names its one region after the program, which may have been renamed. */
static const char *common_name(const struct comparison *comparison) {
    for (enum when when = 0; when < WHENS; when++)
        for (size_t i = 0; i < comparison->counted[when]; i++) {
            const struct run *run = comparison->runs[when].items[i];
            if (!run->is_from_papi_stat || run->region_count != 1) return NULL;
        }
    return comparison->runs[AFTER].items[0]->regions[0]->name;
}

/* Makes the run's regions in `all`, and unless `matches` is NULL enters them there by id. */
static void match_regions(struct run *all, const struct run *run, const char *name,
                          const struct region **matches) {
    struct region **made = tool_allocate(run->region_count, sizeof *made);
    for (size_t i = 0; i < run->region_count; i++) {
        const struct region *own = run->regions[i];
        made[i] = run_child(all, own->depth > 0 ? made[own->parent->id] : &all->root,
                            name ? name : own->name);
        made[i]->was_open |= own->was_open;
        if (matches) matches[made[i]->id] = own;
    }
    free(made);
}

void comparison_prepare(struct comparison *comparison) {
    struct run *all = comparison->all = run_new(comparison->runs[AFTER].items[0]->source);
    for (enum when when = 0; when < WHENS; when++) choose_runs(comparison, when);
    const struct run *before = comparison->runs[BEFORE].items[0];
    struct run *after = comparison->runs[AFTER].items[0];
    definitions_compare(before, after);
    if (before->rank_count != after->rank_count && !before->lacks_files && !after->lacks_files)
        run_note(all,
                 tool_format("the totals are of %zu rank%s before and %zu after",
                             before->rank_count, plural(before->rank_count), after->rank_count));

    const char *name = common_name(comparison);
    for (enum when when = WHENS; when-- > 0;) {
        for (size_t i = 0; i < comparison->runs[when].count; i++) {
            add_columns_and_notes(all, comparison->runs[when].items[i], when);
            if (i < comparison->counted[when])
                match_regions(all, comparison->runs[when].items[i], name, NULL);
        }
    }
    run_list_regions(all);
    for (enum when when = 0; when < WHENS; when++) {
        const struct region **matches = comparison->matches[when] =
            tool_allocate(comparison->counted[when] * all->region_count, sizeof *matches);
        for (size_t i = 0; i < comparison->counted[when]; i++)
            match_regions(all, comparison->runs[when].items[i], name,
                          matches + i * all->region_count);
    }
}

void comparison_free(struct comparison *comparison) {
    for (enum when when = 0; when < WHENS; when++) {
        runs_free(&comparison->runs[when]);
        free(comparison->matches[when]);
    }
    run_free(comparison->all);
}

static const struct region *match_of(const struct comparison *comparison, enum when when,
                                     size_t run, const struct region *region) {
    return comparison->matches[when][run * comparison->all->region_count + region->id];
}

bool ran(const struct comparison *comparison, enum when when, const struct region *region) {
    for (size_t i = 0; i < comparison->counted[when]; i++)
        if (match_of(comparison, when, i, region)) return true;
    return false;
}

/* Returns NULL if the run has no column that means the same. */
static const struct column *like(const struct run *run, const struct column *column) {
    const struct column *own = run_find_column(run, column->kind, column->name);
    return own && own->is_level == column->is_level && own->combine == column->combine &&
                   !units_differ(own->unit, column->unit)
               ? own
               : NULL;
}

/* Time is that of the longest thread, so that runs on different numbers of ranks compare. */
static long double value_to_compare(const struct figure *figure, const struct column *column) {
    if (column->kind == KIND_TIME) return figure->over[OVER_THREADS].highest;
    return isnan(figure->level) ? figure->total : figure->level;
}

/* Sets that half of the change by Welford's method, and returns the variance of its runs. */
static long double average(const struct comparison *comparison, enum when when,
                           const struct region *region, const struct column *column, enum side side,
                           struct change *change) {
    struct figure *mean = &change->means[when];
    *mean = (struct figure){.share = 1};
    long double squares = 0, count = 0;
    for (size_t i = 0; i < comparison->counted[when]; i++) {
        const struct run *run = comparison->runs[when].items[i];
        struct figure figure =
            figure_of(run, match_of(comparison, when, i, region), like(run, column), side);
        long double value = value_to_compare(&figure, column), step = value - mean->total;
        if (!isfinite(value)) continue;
        mean->total += step / ++count;
        squares += step * (value - mean->total);
        mean->share = fmin(mean->share, figure.share);
        mean->is_partial |= figure.is_partial || is_incomplete(run);
    }
    change->counts[when] = (size_t)count;
    if (count == 0) mean->total = NAN;
    return count > 1 ? squares / (count - 1) : NAN;
}

/* The 97.5% quantile of Student's t, by its series in 1/freedom: within 1% from 2 on. */
static long double student_t(long double freedom) {
    long double x = 1 / floorl(freedom + 1e-9L);
    return x >= 1 ? 12.706L : 1.96L + x * (2.372L + x * (2.823L + x * (2.556L + x * 1.59L)));
}

/* Welch's interval. A single run is taken to vary as the repeated ones do. */
static long double noise_of(const size_t *counts, const long double *variances) {
    long double before = counts[BEFORE], after = counts[AFTER];
    if (before == 0 || after == 0 || before + after == 2) return NAN;
    if (before == 1 || after == 1)
        return student_t(before + after - 2) *
               sqrtl(variances[before == 1 ? AFTER : BEFORE] * (1 / before + 1 / after));
    long double one = variances[BEFORE] / before, other = variances[AFTER] / after;
    if (one + other == 0) return 0;
    return sqrtl(one + other) * student_t((one + other) * (one + other) /
                                          (one * one / (before - 1) + other * other / (after - 1)));
}

struct change change_in(const struct comparison *comparison, const struct region *region,
                        const struct column *column, enum side side) {
    struct change change;
    long double variances[WHENS];
    for (enum when when = 0; when < WHENS; when++)
        variances[when] = average(comparison, when, region, column, side, &change);
    long double before = change.means[BEFORE].total, after = change.means[AFTER].total;
    bool is_partial = change.means[BEFORE].is_partial || change.means[AFTER].is_partial;
    change.difference = is_partial ? NAN : after - before;
    change.percent = change.difference == 0 ? 0 : 100 * change.difference / fabsl(before);
    change.noise = is_partial ? NAN : noise_of(change.counts, variances);
    change.is_within_noise = fabsl(change.difference) <= change.noise;
    return change;
}
