/* From a plugin's totals to users' values: subtract the baseline, scale for multiplexing, evaluate
 * the formulas. All of it is safe in a signal handler. */
#ifndef CORE_SETS_ARITHMETIC_H
#define CORE_SETS_ARITHMETIC_H

#include "sets/set.h"

#include <string.h>

/* As a baseline, it makes read_since give totals. */
extern __attribute__((visibility("hidden"))) const long long ZEROS[MAX_SET_EVENTS];

/* Tells the plugin that values of an interval begin anew at the read just made. */
static inline void set_begin_interval(struct set *set) {
    if (set->has_interval_values) set->component->plugin.begin_interval(&set->plugin);
}

/* Gives the totals as the plugin has them. */
static inline int set_ask_plugin(struct set *set, papi_sample_t *totals) {
    memset(totals, 0, set->native_count * sizeof *totals);
    return set->component->plugin.read(&set->plugin, totals);
}

/* Signal handlers and other threads move a baseline at any time. The time enabled is loaded last,
 * since it shows every move. */
static inline papi_sample_t native_load_baseline(const long long *value,
                                                 const struct native_state *native) {
    papi_sample_t start = {(uint64_t)__atomic_load_n(value, __ATOMIC_RELAXED), 0, 0};
    start.time_running = __atomic_load_n(&native->running_baseline, __ATOMIC_RELAXED);
    start.time_enabled = __atomic_load_n(&native->enabled_baseline, __ATOMIC_RELAXED);
    return start;
}

/* Reads the total of each native of an open set. */
int set_sample(struct set *set, papi_sample_t *totals);
void set_copy_baseline(const struct set *set, papi_sample_t *starts);
void set_move_baseline(struct set *set, const papi_sample_t *totals);
/* Moves the baseline from `starts` to `totals`. If a signal handler has moved it meanwhile, returns
 * false, with `starts` moved up to leave out what the handler took. */
bool set_claim_interval(struct set *set, papi_sample_t *starts, const papi_sample_t *totals);

/* A sample of each native at either end. Without `starts`, it began when the set was opened. */
struct interval {
    const papi_sample_t *starts, *totals;
};

static inline papi_sample_t interval_start(const struct interval *interval, size_t position) {
    return interval->starts ? interval->starts[position] : (papi_sample_t){0};
}

/* How a multiplexed set's counts are scaled up; multiplexing.h has the reasons. */
enum scaling { SCALE_BY_OWN_TIMES, SCALE_FOR_SUMS };

/* Gives each member's value over the interval, and the share of it that the member was counted.
 * Returns false if the counts allow no estimate of some member. */
bool set_evaluate(const struct set *set, const struct interval *interval, enum scaling scaling,
                  long long *values, double *shares);

/* Gives each member's value since the set was opened, which no reset disturbs. */
int set_member_totals(struct set *set, long long *values);

/* What PAPI_accum makes of a member's running sum and its latest value. */
long long event_accumulate(const struct event *event, long long sum, long long value);

/* Totals wrap as unsigned numbers do. */
static inline long long plus(long long one, long long other) {
    return (long long)((unsigned long long)one + (unsigned long long)other);
}

static inline long long minus(long long one, long long other) {
    return (long long)((unsigned long long)one - (unsigned long long)other);
}

#endif
