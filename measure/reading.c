#include "measure/reading.h"

#include "common/rounding.h"
#include "measure/problems.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

union value {
    long long bits;
    double real;
};

/* ---- Arithmetic ---- */

static long long add(bool is_real, long long one, int sign, long long other) {
    unsigned long long term = (unsigned long long)other;
    if (!is_real) return (long long)((unsigned long long)one + (sign < 0 ? -term : term));
    double sum = (union value){one}.real + sign * (union value){other}.real;
    return (union value){.real = sum}.bits;
}

long long value_add(const struct planned_event *event, long long one, int sign, long long other) {
    return add(event->data_type == PAPI_DATATYPE_FP64, one, sign, other);
}

double value_real(const struct planned_event *event, long long bits) {
    if (event->data_type == PAPI_DATATYPE_FP64) return (union value){bits}.real;
    /* The growth of an unsigned level may be negative. */
    bool is_signed = event->data_type == PAPI_DATATYPE_INT64 || !event->is_instant;
    return is_signed ? (double)bits : (double)(unsigned long long)bits;
}

long long value_bits(const struct planned_event *event, double real) {
    return event->data_type == PAPI_DATATYPE_FP64 ? (union value){.real = real}.bits
                                                  : nearest_integer(real);
}

static bool is_real(const struct planned_event *event, enum part part) {
    return part == PART_INTEGRAL || (part == PART_VALUE && event->data_type == PAPI_DATATYPE_FP64);
}

/* All but the extremes. */
static enum part added_parts(const struct plan *plan) {
    return MIN(reading_parts(plan), PART_EXTREME);
}

void reading_add_growth(const struct plan *plan, long long *total, const long long *to,
                        const long long *from) {
    total[AT_TICKS] += to[AT_TICKS] - (from ? from[AT_TICKS] : 0);
    size_t at = AT_VALUES;
    for (enum part part = PART_VALUE; part < added_parts(plan); part++)
        for (size_t i = 0; i < plan->count; i++, at++) {
            bool real = is_real(plan->events[i], part);
            total[at] = part == PART_VALUE && plan->events[i]->is_instant
                            ? to[at]
                            : add(real, total[at], 1, add(real, to[at], -1, from ? from[at] : 0));
        }
    reading_take_extremes(plan, total, to);
}

void reading_shift(const struct plan *plan, long long *reading, int sign, const long long *growth) {
    reading[AT_TICKS] += sign * growth[AT_TICKS];
    size_t at = AT_VALUES;
    for (enum part part = PART_VALUE; part < added_parts(plan); part++)
        for (size_t i = 0; i < plan->count; i++, at++) {
            const struct planned_event *event = plan->events[i];
            if (part == PART_VALUE && event->is_instant) continue;
            if (part == PART_WEIGHT && event->combine == COMBINE_NONE) continue;
            reading[at] = add(is_real(event, part), reading[at], sign, growth[at]);
        }
}

void reading_add_target(const struct plan *plan, long long *sum, const long long *growth) {
    sum[AT_TICKS] = growth[AT_TICKS];
    size_t at = AT_VALUES;
    for (enum part part = PART_VALUE; part < added_parts(plan); part++)
        for (size_t i = 0; i < plan->count; i++, at++) {
            const struct planned_event *event = plan->events[i];
            if (part == PART_WEIGHT && event->combine != COMBINE_NONE)
                sum[at] = MAX(sum[at], growth[at]);
            else if (part == PART_VALUE || part == PART_INTEGRAL)
                sum[at] = add(is_real(event, part), sum[at], 1, growth[at]);
            else
                sum[at] = MIN(sum[at] + growth[at], 2 * LONGER_THAN_ANY_RUN);
        }
    reading_take_extremes(plan, sum, growth);
}

void reading_integrate(const struct plan *plan, long long *reading, size_t position, double mean,
                       long long ticks) {
    long long *integral = &reading[reading_at(plan, PART_INTEGRAL) + position];
    *integral = add(true, *integral, 1, (union value){.real = mean * (double)ticks}.bits);
    reading[reading_at(plan, PART_WEIGHT) + position] += ticks;
}

/* ---- Extremes ---- */

/* An extreme is stored as a rank: an unsigned number that is greater for a more extreme value of
 * any type, and 0 for none. So a sum can start zeroed. The least extreme value of a type shares its
 * rank with its neighbour, unless it is an unsigned 0. */
#define SIGN (1ULL << 63)

static bool counts_from_one(const struct planned_event *event) {
    return event->data_type == PAPI_DATATYPE_UINT64 && event->combine != COMBINE_MINIMUM;
}

static unsigned long long rank_of(const struct planned_event *event, long long value) {
    unsigned long long rank = (unsigned long long)value;
    if (event->data_type == PAPI_DATATYPE_FP64)
        rank = rank & SIGN ? ~rank : rank | SIGN;
    else if (event->data_type != PAPI_DATATYPE_UINT64)
        rank ^= SIGN;
    if (event->combine == COMBINE_MINIMUM) rank = ~rank;
    return counts_from_one(event) ? MAX(rank, rank + 1) : MAX(rank, 1);
}

static long long value_of(const struct planned_event *event, unsigned long long rank) {
    rank -= counts_from_one(event);
    if (event->combine == COMBINE_MINIMUM) rank = ~rank;
    if (event->data_type == PAPI_DATATYPE_FP64)
        return (long long)(rank & SIGN ? rank ^ SIGN : ~rank);
    return (long long)(event->data_type == PAPI_DATATYPE_UINT64 ? rank : rank ^ SIGN);
}

static void raise_to(long long *extreme, unsigned long long rank) {
    if (rank > (unsigned long long)*extreme) *extreme = (long long)rank;
}

void reading_note_extreme(const struct plan *plan, long long *reading, size_t position,
                          long long value) {
    raise_to(&reading[reading_at(plan, PART_EXTREME) + position],
             rank_of(plan->events[position], value));
}

void reading_take_extremes(const struct plan *plan, long long *reading, const long long *other) {
    for (size_t at = reading_at(plan, PART_EXTREME); at < reading_width(plan); at++)
        raise_to(&reading[at], (unsigned long long)other[at]);
}

void reading_clear_extremes(const struct plan *plan, long long *reading) {
    if (plan->has_instants)
        memset(reading + reading_at(plan, PART_EXTREME), 0, plan->count * sizeof *reading);
}

/* ---- Estimates ---- */

static long long part_of(const struct plan *plan, const long long *growth, enum part part,
                         size_t position) {
    return growth[reading_at(plan, part) + position];
}

static double share_of(const struct plan *plan, const long long *growth, size_t position) {
    double enabled = (double)part_of(plan, growth, PART_ENABLED, position);
    double missed = (double)part_of(plan, growth, PART_MISSED, position);
    return missed <= 0 ? 1 : missed >= enabled ? 0 : 1 - missed / enabled;
}

/* Turns that come round all the time are a fair sample. They are not if the event had none for a
 * long stretch. Nor are they if the counters were mostly in other hands: among groups that take
 * turns only with each other one is always counting, so their shares add up to 1 or more. */
static bool is_starved(const struct plan *plan, const long long *growth, size_t position) {
    static const double MOST_STARVED = 0.05, LEAST_SUM_OF_SHARES = 0.25;
    double share = share_of(plan, growth, position), sum = 0;
    if (share == 1 || !plan->events[position]->may_take_turns) return false;
    if ((double)part_of(plan, growth, PART_STARVED, position) >
        MOST_STARVED * (double)part_of(plan, growth, PART_ENABLED, position))
        return true;
    for (size_t i = 0; i < plan->count && sum < LEAST_SUM_OF_SHARES; i++) {
        double other = share_of(plan, growth, i);
        if (other < 1 && plan->events[i]->may_take_turns && !plan_continues_group(plan, i))
            sum += other;
    }
    return share > 0 && sum < LEAST_SUM_OF_SHARES;
}

/* A mean or a ratio has a value for exactly one. With none, it still has an earlier interval's. */
static long long intervals_of(const struct plan *plan, const long long *growth, size_t position) {
    bool has_intervals = plan->events[position]->combine == COMBINE_NONE;
    return has_intervals ? part_of(plan, growth, PART_WEIGHT, position) : 1;
}

struct estimate reading_estimate(const struct plan *plan, const long long *growth,
                                 size_t position) {
    const struct planned_event *event = plan->events[position];
    struct estimate none = {.real = NAN, .is_starved = is_starved(plan, growth, position)};
    double share = share_of(plan, growth, position);
    double uncovered = (double)part_of(plan, growth, PART_UNCOVERED, position);
    if (share == 0 || none.is_starved || (uncovered > 0 && event->is_instant) ||
        intervals_of(plan, growth, position) != 1)
        return none;

    long long bits = growth[AT_VALUES + position];
    if (event_is_extreme(event)) {
        long long rank = part_of(plan, growth, PART_EXTREME, position);
        if (rank == 0) return none;
        bits = value_of(event, (unsigned long long)rank);
    }
    struct estimate estimate = {share, bits, .real = value_real(event, bits)};
    if (uncovered > 0) {
        double enabled = (double)part_of(plan, growth, PART_ENABLED, position);
        estimate.real *= enabled / (enabled - uncovered);
        estimate.bits = value_bits(event, estimate.real);
    }
    return estimate;
}

struct level reading_level(const struct plan *plan, const long long *growth, size_t position) {
    static const double ROUNDING = 1e-9; /* of a difference of two long integrals */
    const struct planned_event *event = plan->events[position];
    if (event->combine != COMBINE_MEAN) return (struct level){NAN, NAN};
    long long weight = part_of(plan, growth, PART_WEIGHT, position);
    long long rank = part_of(plan, growth, PART_EXTREME, position);
    if (rank == 0 || weight <= 0 || weight < growth[AT_TICKS] / 2) return (struct level){NAN, NAN};
    double peak = value_real(event, value_of(event, (unsigned long long)rank));
    double mean =
        (union value){part_of(plan, growth, PART_INTEGRAL, position)}.real / (double)weight;
    return (struct level){peak - mean < ROUNDING * fabs(peak) ? peak : mean, peak};
}

void reading_scale(const struct plan *plan, const long long *growth, double *values) {
    for (size_t i = 0; i < plan->count; i++) {
        bool has_mean = plan->events[i]->combine == COMBINE_MEAN;
        values[i] = plan->events[i]->scale * (has_mean ? reading_level(plan, growth, i).mean
                                                       : reading_estimate(plan, growth, i).real);
    }
}

void reading_explain_gaps(const struct plan *plan, const long long *growth) {
    static const char SHORT_PROCESSES[] = ". If the command is made of short processes, they end "
                                          "before this event's turn: count fewer events at once";
    size_t starved = 0, first = 0;
    for (size_t i = 0; i < plan->count; i++)
        if (is_starved(plan, growth, i) && starved++ == 0) first = i;
    if (starved > 0)
        problem("%.900s has no value where other event sets or programs kept it off the counters, "
                "since the time that it counted cannot stand for the rest%s; count it without "
                "them, as with PAPI_EVENTS=NONE for a command that has regions%s",
                plan->events[first]->key, starved > 1 ? ", and nor have further events" : "",
                plan->events[first]->scope == PAPILLON_SCOPE_PROCESS ? SHORT_PROCESSES : "");
    for (size_t i = 0; i < plan->count; i++) {
        const char *key = plan->events[i]->key;
        if (intervals_of(plan, growth, i) > 1)
            problem(
                "%.900s is a mean or a ratio, and its values over several intervals do not give "
                "that over all, so it has one only for a single visit or interval with no "
                "region or read inside; count its numerator and denominator and divide them in "
                "a metric, or set PAPI_HL_EACH_VISIT=1 for regions",
                key);
    }
}
