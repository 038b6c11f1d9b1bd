/* A reading is an array of long long with all that is known of a plan's events at one moment. The
 * growth from one reading to another, and a sum of such growths, have the same form. */
#ifndef MEASURE_READING_H
#define MEASURE_READING_H

#include "measure/plan.h"

/* The ticks and the values come first, so that PAPI_read can fill the values in place. The rest
 * matter only where events take turns on counters, and may stay 0 otherwise. */
enum { AT_TICKS, AT_VALUES };

/* For each event, the time in which it should have counted, in any one unit. */
static inline size_t at_enabled(const struct plan *plan) { return AT_VALUES + plan->count; }

/* For each event, how much of that time it did not count. */
static inline size_t at_missed(const struct plan *plan) { return at_enabled(plan) + plan->count; }

/* For each event, how much of that time its value has no estimate for. */
static inline size_t at_uncovered(const struct plan *plan) { return at_missed(plan) + plan->count; }

static inline size_t reading_width(const struct plan *plan) {
    return at_uncovered(plan) + plan->count;
}

/* Adds `to - from` to `total`, or for an instant event stores `to`. `from` may be NULL, for 0. */
void reading_add_growth(const struct plan *plan, long long *total, const long long *to,
                        const long long *from);

/* As time missed, this takes an event's value away from any sum that it gets into. */
#define LONGER_THAN_ANY_RUN (1LL << 60)

/* Returns one + sign * other, for two values of an event. */
long long value_add(const struct planned_event *event, long long one, int sign, long long other);

/* What a growth says of one event. */
struct estimate {
    double share;   /* of the time that it counted; if this is 0 there is no value */
    long long bits; /* the value in the event's data type */
    double real;    /* the same as a double, or NAN */
};

struct estimate reading_estimate(const struct plan *plan, const long long *growth, size_t position);

/* Gives each event's estimate times its scale, as metrics take them. */
void reading_scale(const struct plan *plan, const long long *growth, double *values);

#endif
