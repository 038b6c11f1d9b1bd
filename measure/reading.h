/* A reading is an array of long long with all that is known of a plan's events at one moment. The
 * growth from one reading to another, and a sum of such growths, have the same form. Nothing here
 * allocates or locks. */
#ifndef MEASURE_READING_H
#define MEASURE_READING_H

#include "measure/plan.h"

/* The ticks and the values come first, so that PAPI_read can fill the values in place. The rest
 * matter only where events take turns or are instant, and may stay 0 otherwise. */
enum { AT_TICKS, AT_VALUES };

/* After the ticks, each of these has a number for each event. */
enum part {
    PART_VALUE,
    PART_ENABLED,   /* the time in which it should have counted, in any one unit */
    PART_MISSED,    /* how much of that time it did not count */
    PART_UNCOVERED, /* how much of that time its value has no estimate for */
    PART_STARVED,   /* how much of that time it waited far longer than for its turn */
    /* The rest exist only if the plan has instant events. */
    PART_WEIGHT,   /* the ticks that a level's samples span, or a ratio's number of intervals */
    PART_INTEGRAL, /* of a level over those ticks, as a double */
    /* A peak, maximum or minimum, as reading_note_extreme stores it. It cannot be subtracted, so a
     * reading has it only for the time since the collector's previous one. */
    PART_EXTREME,
    PARTS
};

static inline size_t reading_at(const struct plan *plan, enum part part) {
    return AT_VALUES + part * plan->count;
}

static inline size_t at_enabled(const struct plan *plan) { return reading_at(plan, PART_ENABLED); }
static inline size_t at_missed(const struct plan *plan) { return reading_at(plan, PART_MISSED); }

static inline size_t at_uncovered(const struct plan *plan) {
    return reading_at(plan, PART_UNCOVERED);
}

static inline enum part reading_parts(const struct plan *plan) {
    return plan->has_instants ? PARTS : PART_WEIGHT;
}

static inline size_t reading_width(const struct plan *plan) {
    return reading_at(plan, reading_parts(plan));
}

static inline size_t reading_size(const struct plan *plan) {
    return reading_width(plan) * sizeof(long long);
}

/* As time missed, this takes an event's value away from any sum that it gets into. */
#define LONGER_THAN_ANY_RUN (1LL << 60)

/* ---- Arithmetic ---- */

/* Adds `to - from` to `total`, which takes instant values and extremes from `to` alone. So the two
 * must be consecutive readings, or `to` must have been given the extremes of those in between.
 * `from` may be NULL, for 0. */
void reading_add_growth(const struct plan *plan, long long *total, const long long *to,
                        const long long *from);

/* Adds `sign * growth` to the parts that can be subtracted, and leaves the rest. */
void reading_shift(const struct plan *plan, long long *reading, int sign, const long long *growth);

/* Adds the growth of another thread or CPU over the same time. */
void reading_add_target(const struct plan *plan, long long *sum, const long long *growth);

/* Returns one + sign * other, for two values of an event. */
long long value_add(const struct planned_event *event, long long one, int sign, long long other);
double value_real(const struct planned_event *event, long long bits);
long long value_bits(const struct planned_event *event, double real); /* rounds an integer */

void reading_note_extreme(const struct plan *plan, long long *reading, size_t position,
                          long long value);
void reading_take_extremes(const struct plan *plan, long long *reading, const long long *other);
void reading_clear_extremes(const struct plan *plan, long long *reading);

/* Adds a level's `mean` over so many ticks. */
void reading_integrate(const struct plan *plan, long long *reading, size_t position, double mean,
                       long long ticks);

/* ---- What a growth says of one event ---- */

struct estimate {
    double share;    /* of the time that it counted; if this is 0 there is no value */
    long long bits;  /* the value in the event's data type */
    double real;     /* the same as a double, or NAN */
    bool is_starved; /* it has no value, since the time that it counted cannot stand for the rest */
};

struct estimate reading_estimate(const struct plan *plan, const long long *growth, size_t position);

/* Both are NAN if the event is no level, or was unavailable for most of the time. */
struct level {
    double mean, peak;
};

struct level reading_level(const struct plan *plan, const long long *growth, size_t position);

/* Gives each event's estimate, or a level's mean, times its scale, as metrics take them. */
void reading_scale(const struct plan *plan, const long long *growth, double *values);

/* Makes a problem of each event that was counted and yet has no true value. */
void reading_explain_gaps(const struct plan *plan, const long long *growth);

#endif
