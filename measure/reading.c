#include "measure/reading.h"

#include "common/rounding.h"

#include <math.h>

union value {
    long long bits;
    double real;
};

static long long wrapping_add(long long one, int sign, long long other) {
    unsigned long long term = (unsigned long long)other;
    return (long long)((unsigned long long)one + (sign < 0 ? -term : term));
}

long long value_add(const struct planned_event *event, long long one, int sign, long long other) {
    if (event->data_type != PAPI_DATATYPE_FP64) return wrapping_add(one, sign, other);
    double sum = (union value){one}.real + sign * (union value){other}.real;
    return (union value){.real = sum}.bits;
}

void reading_add_growth(const struct plan *plan, long long *total, const long long *to,
                        const long long *from) {
    static const struct planned_event timer = {.data_type = PAPI_DATATYPE_INT64};
    for (size_t at = 0; at < reading_width(plan); at++) {
        bool is_value = at >= AT_VALUES && at < at_enabled(plan);
        const struct planned_event *event = is_value ? plan->events[at - AT_VALUES] : &timer;
        long long growth = value_add(event, to[at], -1, from ? from[at] : 0);
        total[at] = event->is_instant ? to[at] : value_add(event, total[at], 1, growth);
    }
}

static double to_real(const struct planned_event *event, long long bits) {
    if (event->data_type == PAPI_DATATYPE_FP64) return (union value){bits}.real;
    /* The growth of an unsigned level may be negative. */
    bool is_signed = event->data_type == PAPI_DATATYPE_INT64 || !event->is_instant;
    return is_signed ? (double)bits : (double)(unsigned long long)bits;
}

struct estimate reading_estimate(const struct plan *plan, const long long *growth,
                                 size_t position) {
    const struct planned_event *event = plan->events[position];
    double enabled = (double)growth[at_enabled(plan) + position];
    double missed = (double)growth[at_missed(plan) + position];
    double uncovered = (double)growth[at_uncovered(plan) + position];
    if ((missed > 0 && missed >= enabled) || (uncovered > 0 && event->is_instant))
        return (struct estimate){.real = NAN};

    long long bits = growth[AT_VALUES + position];
    struct estimate estimate = {missed > 0 ? 1 - missed / enabled : 1, bits, to_real(event, bits)};
    if (uncovered > 0) {
        estimate.real *= enabled / (enabled - uncovered);
        estimate.bits = event->data_type == PAPI_DATATYPE_FP64
                            ? (union value){.real = estimate.real}.bits
                            : nearest_integer(estimate.real);
    }
    return estimate;
}

void reading_scale(const struct plan *plan, const long long *growth, double *values) {
    for (size_t i = 0; i < plan->count; i++)
        values[i] = reading_estimate(plan, growth, i).real * plan->events[i]->scale;
}
