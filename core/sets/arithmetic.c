#include "sets/arithmetic.h"

#include "common/rounding.h"
#include "common/wrap.h"
#include "definitions/formula.h"
#include "sets/multiplexing.h"
#include "sets/state.h"

const long long ZEROS[MAX_SET_EVENTS];

union bits {
    long long integer;
    double real;
};

static double real_of(long long bits) { return (union bits){.integer = bits}.real; }
static long long bits_of(double real) { return (union bits){.real = real}.integer; }

static int sample_by_shortcut(struct set *set, papi_sample_t *totals) {
    long long values[set->native_count];
    int result = set->plugin.read_since(&set->plugin, values, ZEROS);
    for (size_t i = 0; result == PAPI_OK && i < set->native_count; i++)
        totals[i] = (papi_sample_t){.value = (uint64_t)values[i]};
    return result;
}

/* `earlier` was loaded before `raw` was read, so an overlapping read can never look like a wrap. */
static uint64_t unwrap(struct native_state *native, uint64_t earlier, uint64_t raw, uint64_t wrap) {
    uint64_t total = total_after_wraps(earlier, raw, wrap);
    while (earlier < total && !atomic_compare_exchange_weak(&native->unwrapped, &earlier, total)) {
    }
    return total;
}

static bool is_unavailable(papi_sample_t sample) {
    return sample.time_enabled > 0 && sample.time_running == 0;
}

__attribute__((noinline)) static int sample_any_kinds(struct set *set, papi_sample_t *totals) {
    size_t count = set->native_count;
    uint64_t earlier[count];
    for (size_t i = 0; i < count; i++) earlier[i] = set->native_states[i].unwrapped;
    int result = set_ask_plugin(set, totals);
    for (size_t i = 0; result == PAPI_OK && i < count; i++) {
        struct native_state *native = &set->native_states[i];
        const papi_event_t *spec = set->natives[i];
        if (spec->kind == PAPI_KIND_COUNTER && spec->wrap)
            totals[i].value = unwrap(native, earlier[i], totals[i].value, spec->wrap);
        else if (spec->kind == PAPI_KIND_GAUGE && is_unavailable(totals[i]))
            totals[i].value = native->last_level;
        else if (spec->kind == PAPI_KIND_GAUGE)
            native->last_level = totals[i].value;
    }
    return result;
}

int set_sample(struct set *set, papi_sample_t *totals) {
    if (set->read_method != READ_SAMPLES && set_was_opened_here(set))
        return sample_by_shortcut(set, totals);
    return set->has_only_counts ? set_ask_plugin(set, totals) : sample_any_kinds(set, totals);
}

void set_copy_baseline(const struct set *set, papi_sample_t *starts) {
    for (size_t i = 0; i < set->native_count; i++)
        starts[i] = native_load_baseline(&set->baseline[i], &set->native_states[i]);
}

void set_move_baseline(struct set *set, const papi_sample_t *totals) {
    long long *baseline = set->baseline;
    struct native_state *native = set->native_states;
    bool is_multiplexed = set->options.multiplex;
    for (const papi_sample_t *end = totals + set->native_count; totals < end; totals++, native++) {
        papi_sample_t total = *totals;
        if (is_multiplexed)
            multiplexing_end_interval(set, native, native_load_baseline(baseline, native), total);
        __atomic_store_n(baseline++, (long long)total.value, __ATOMIC_RELAXED);
        __atomic_store_n(&native->enabled_baseline, total.time_enabled, __ATOMIC_RELAXED);
        __atomic_store_n(&native->running_baseline, total.time_running, __ATOMIC_RELAXED);
    }
}

/* The bits of doubles that are not negative have the order of integers, so this serves them too. */
// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through both
static bool claim(uint64_t *baseline, uint64_t *start, uint64_t total) {
    bool is_undisturbed = true;
    while (!__atomic_compare_exchange_n(baseline, start, total, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
        is_undisturbed = false;
        if ((int64_t)(total - *start) >= 0) continue;
        *start = total;
        break;
    }
    return is_undisturbed;
}

bool set_claim_interval(struct set *set, papi_sample_t *starts, const papi_sample_t *totals) {
    bool is_whole = true;
    for (size_t i = 0; i < set->native_count; i++) {
        struct native_state *native = &set->native_states[i];
        is_whole &= claim((uint64_t *)&set->baseline[i], &starts[i].value, totals[i].value);
        if (totals[i].time_enabled == 0) continue;
        is_whole &=
            claim(&native->enabled_baseline, &starts[i].time_enabled, totals[i].time_enabled);
        is_whole &=
            claim(&native->running_baseline, &starts[i].time_running, totals[i].time_running);
        if (set->options.multiplex) multiplexing_end_interval(set, native, starts[i], totals[i]);
    }
    return is_whole;
}

/* A pass over the terms of a set's members, in the order of its `leaves`. */
struct walk {
    const struct set *set;
    const struct interval *interval;
    const struct leaf *leaf;
    enum scaling scaling;
    bool has_missed;   /* some counter had no turn */
    double mean_share; /* of the set's natives; 0 unless the scaling is for sums */
    /* Of the current member: */
    enum shape shape;
    int64_t longest; /* time enabled, among its natives */
    double share;
    bool is_unknown;
};

/* On a CPU with two kinds of core, a count has a term for each kind, which is enabled while the
 * thread is there. A term for a brief visit weighs little in the share, and its lack of a turn is
 * put up with. */
enum { BRIEF_PART = 10 };

static struct number scaled(struct number value, double factor) {
    double product = number_to_real(value) * factor;
    if (value.is_real) return (struct number){true, .real = product};
    return (struct number){.integer = nearest_integer(product)};
}

static struct number native_value(struct walk *walk, size_t position) {
    const papi_event_t *spec = walk->set->natives[position];
    papi_sample_t total = walk->interval->totals[position], start = {0};
    if (spec->kind == PAPI_KIND_COUNTER) start = interval_start(walk->interval, position);

    struct number value = {.integer = (int64_t)(total.value - start.value)};
    if (spec->data_type == PAPI_DATATYPE_FP64)
        value = (struct number){true, .real = real_of((long long)total.value) -
                                              real_of((long long)start.value)};

    int64_t enabled = (int64_t)(total.time_enabled - start.time_enabled);
    int64_t running = (int64_t)(total.time_running - start.time_running);
    if (spec->kind != PAPI_KIND_COUNTER && is_unavailable(total)) {
        walk->share = 0;
        walk->is_unknown |= walk->scaling == SCALE_BY_OWN_TIMES;
    }
    if (spec->kind != PAPI_KIND_COUNTER || enabled <= 0) return value;
    bool by_long_run = walk->mean_share > 0 && walk->shape != SHAPE_RATIO &&
                       multiplexing_is_short(walk->set, start, total);
    bool is_missed = running <= 0 && enabled > walk->longest / BRIEF_PART;
    double share = is_missed ? 0 : 1 - (double)(enabled - running) / (double)walk->longest;
    if (share < walk->share) walk->share = share;
    walk->has_missed |= is_missed;
    /* In a sum over intervals, a term makes up for this one at its next turn. */
    walk->is_unknown |=
        is_missed && !(by_long_run && walk->shape == SHAPE_SUM && total.time_running > 0);

    if (by_long_run && total.time_running < total.time_enabled)
        return scaled(value, 1 / multiplexing_long_run_share(walk->set, total, walk->mean_share));
    return running > 0 && running < enabled ? scaled(value, (double)enabled / (double)running)
                                            : value;
}

static struct number evaluate(const struct event *event, struct walk *walk) {
    if (event->term_count == 0) return native_value(walk, walk->leaf++->native);
    struct number terms[event->term_count];
    for (size_t i = 0; i < event->term_count; i++) terms[i] = evaluate(event->terms[i], walk);
    return event->formula ? formula_evaluate(event->formula, terms, event->hertz) : terms[0];
}

static void begin_member(struct walk *walk, const struct event *event) {
    walk->shape = growth_shape(event->growth);
    walk->share = 1;
    walk->is_unknown = false;
    walk->longest = 0;
    for (const struct leaf *leaf = walk->leaf; leaf < walk->leaf + event->leaf_count; leaf++) {
        int64_t enabled = (int64_t)(walk->interval->totals[leaf->native].time_enabled -
                                    interval_start(walk->interval, leaf->native).time_enabled);
        if (enabled > walk->longest) walk->longest = enabled;
    }
}

bool set_evaluate(const struct set *set, const struct interval *interval, enum scaling scaling,
                  long long *values, double *shares) {
    struct walk walk = {.set = set, .interval = interval, .leaf = set->leaves, .scaling = scaling};
    if (scaling == SCALE_FOR_SUMS && set->options.multiplex)
        walk.mean_share = multiplexing_mean_share(set, interval->totals);
    for (size_t i = 0; i < set->member_count; i++) {
        const struct event *event = set->members[i].event;
        begin_member(&walk, event);
        struct number value = evaluate(event, &walk);
        if (walk.is_unknown) value = (struct number){0};
        values[i] = event->spec.data_type == PAPI_DATATYPE_FP64 ? bits_of(number_to_real(value))
                                                                : number_to_integer(value);
        shares[i] = walk.share;
    }
    return !walk.has_missed || (set->options.multiplex && !multiplexing_is_starved(set, interval));
}

int set_member_totals(struct set *set, long long *values) {
    papi_sample_t totals[set->native_count];
    double shares[set->member_count];
    int result = set_sample(set, totals);
    if (result == PAPI_OK)
        set_evaluate(set, &(struct interval){NULL, totals}, SCALE_BY_OWN_TIMES, values, shares);
    return result;
}

static bool is_less(const struct event *event, long long one, long long other) {
    if (event->spec.data_type == PAPI_DATATYPE_FP64) return real_of(one) < real_of(other);
    return event->spec.data_type == PAPI_DATATYPE_INT64 ? one < other
                                                        : (uint64_t)one < (uint64_t)other;
}

long long event_accumulate(const struct event *event, long long sum, long long value) {
    switch (event->spec.kind) {
    case PAPI_KIND_COUNTER: break;
    /* Callers begin with zeros, and an interval without a value gives one. */
    case PAPI_KIND_MAXIMUM: return !sum || (value && is_less(event, sum, value)) ? value : sum;
    case PAPI_KIND_MINIMUM: return !sum || (value && is_less(event, value, sum)) ? value : sum;
    default: return value;
    }
    if (event->spec.data_type == PAPI_DATATYPE_FP64) return bits_of(real_of(sum) + real_of(value));
    return plus(sum, value);
}
