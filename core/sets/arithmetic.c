#include "sets/arithmetic.h"

#include "base/rounding.h"
#include "formula/formula.h"

#include <string.h>

const long long ZEROS[MAX_SET_EVENTS];

union bits {
    long long integer;
    double real;
};

static double real_of(long long bits) { return (union bits){.integer = bits}.real; }
static long long bits_of(double real) { return (union bits){.real = real}.integer; }

static int sample_by_shortcut(struct set *set, papi_sample_t *totals) {
    long long values[set->counter_count];
    int result = set->plugin.read_since(&set->plugin, values, ZEROS);
    for (size_t i = 0; result == PAPI_OK && i < set->counter_count; i++)
        totals[i] = (papi_sample_t){.value = (uint64_t)values[i]};
    return result;
}

/* `earlier` was loaded before `raw` was read, so an overlapping read can never look like a wrap. */
static uint64_t unwrap(struct counter *counter, uint64_t earlier, uint64_t raw, uint64_t wrap) {
    uint64_t from = earlier % wrap, to = raw % wrap;
    uint64_t total = earlier + (to >= from ? to - from : wrap - from + to);
    while (earlier < total && !atomic_compare_exchange_weak(&counter->unwrapped, &earlier, total)) {
    }
    return total;
}

int set_sample(struct set *set, papi_sample_t *totals) {
    if (set->has_shortcut && set->opener == this_thread && this_thread)
        return sample_by_shortcut(set, totals);
    size_t count = set->counter_count;
    uint64_t earlier[count];
    for (size_t i = 0; i < count; i++) earlier[i] = set->counters[i].unwrapped;
    memset(totals, 0, count * sizeof *totals);
    int result = set->component->plugin.read(&set->plugin, totals);
    for (size_t i = 0; result == PAPI_OK && i < count; i++)
        if (set->counted[i]->wrap && set->counted[i]->kind == PAPI_KIND_COUNTER)
            totals[i].value =
                unwrap(&set->counters[i], earlier[i], totals[i].value, set->counted[i]->wrap);
    return result;
}

void set_move_baseline(struct set *set, const papi_sample_t *totals) {
    for (size_t i = 0; i < set->counter_count; i++) {
        set->baseline[i] = (long long)totals[i].value;
        set->counters[i].enabled_baseline = totals[i].time_enabled;
        set->counters[i].running_baseline = totals[i].time_running;
    }
}

void set_copy_baseline(const struct set *set, papi_sample_t *starts) {
    for (size_t i = 0; i < set->counter_count; i++)
        starts[i] = (papi_sample_t){(uint64_t)set->baseline[i], set->counters[i].enabled_baseline,
                                    set->counters[i].running_baseline};
}

/* A pass over the terms of a set's members, in the order of its `leaves`. */
struct walk {
    const struct set *set;
    const papi_sample_t *starts, *totals;
    const uint16_t *leaf;
    double share; /* the least among the current member's counters */
};

static struct number counter_value(struct walk *walk, size_t position) {
    const papi_event_t *spec = walk->set->counted[position];
    papi_sample_t total = walk->totals[position], start = {0};
    if (spec->kind == PAPI_KIND_COUNTER && walk->starts) start = walk->starts[position];

    struct number value = {.integer = (int64_t)(total.value - start.value)};
    if (spec->data_type == PAPI_DATATYPE_FP64)
        value = (struct number){true, .real = real_of((long long)total.value) -
                                              real_of((long long)start.value)};

    int64_t enabled = (int64_t)(total.time_enabled - start.time_enabled);
    int64_t running = (int64_t)(total.time_running - start.time_running);
    if (spec->kind != PAPI_KIND_COUNTER || enabled <= 0 || running >= enabled) return value;
    double share = running > 0 ? (double)running / (double)enabled : 0;
    if (share < walk->share) walk->share = share;
    if (running <= 0) return value;
    double scaled = number_to_real(value) * (double)enabled / (double)running;
    if (value.is_real) return (struct number){true, .real = scaled};
    return (struct number){.integer = nearest_integer(scaled)};
}

static struct number evaluate(const struct event *event, struct walk *walk) {
    if (event->term_count == 0) return counter_value(walk, *walk->leaf++);
    struct number terms[event->term_count];
    for (size_t i = 0; i < event->term_count; i++) terms[i] = evaluate(event->terms[i], walk);
    return event->formula ? formula_evaluate(event->formula, terms, event->hertz) : terms[0];
}

void set_evaluate(const struct set *set, const papi_sample_t *starts, const papi_sample_t *totals,
                  long long *values, double *shares) {
    struct walk walk = {set, starts, totals, set->leaves, 1};
    for (size_t i = 0; i < set->member_count; i++) {
        const struct event *event = set->members[i].event;
        walk.share = 1;
        struct number value = evaluate(event, &walk);
        if (walk.share == 0) value = (struct number){0};
        values[i] = event->spec.data_type == PAPI_DATATYPE_FP64 ? bits_of(number_to_real(value))
                                                                : number_to_integer(value);
        shares[i] = walk.share;
    }
}

int set_member_totals(struct set *set, long long *values) {
    papi_sample_t totals[set->counter_count];
    double shares[set->member_count];
    int result = set_sample(set, totals);
    if (result == PAPI_OK) set_evaluate(set, NULL, totals, values, shares);
    return result;
}

long long event_accumulate(const struct event *event, long long sum, long long value) {
    if (event->spec.kind == PAPI_KIND_GAUGE) return value;
    if (event->spec.data_type == PAPI_DATATYPE_FP64) return bits_of(real_of(sum) + real_of(value));
    return plus(sum, value);
}
