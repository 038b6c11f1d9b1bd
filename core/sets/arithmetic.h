/* From a plugin's totals to users' values: subtract the baseline, scale for multiplexing, evaluate
 * the formulas. All of it is safe in a signal handler. */
#ifndef CORE_SETS_ARITHMETIC_H
#define CORE_SETS_ARITHMETIC_H

#include "sets/set.h"

/* As a baseline, it makes read_since give totals. */
extern __attribute__((visibility("hidden"))) const long long ZEROS[MAX_SET_EVENTS];

/* Reads the total of each counter of an open set. */
int set_sample(struct set *set, papi_sample_t *totals);
void set_move_baseline(struct set *set, const papi_sample_t *totals);
void set_copy_baseline(const struct set *set, papi_sample_t *starts);

/* Gives each member's value since `starts`, or since 0 if that is NULL, and the share of the time
 * that it was counted. */
void set_evaluate(const struct set *set, const papi_sample_t *starts, const papi_sample_t *totals,
                  long long *values, double *shares);

/* Gives each member's value since the set was opened, which no reset disturbs. */
int set_member_totals(struct set *set, long long *values);

/* What PAPI_accum makes of a member's running sum and its latest value. */
long long event_accumulate(const struct event *event, long long sum, long long value);

/* Totals wrap as unsigned numbers do. */
static inline long long plus(long long one, long long other) {
    return (long long)((unsigned long long)one + (unsigned long long)other);
}

#endif
