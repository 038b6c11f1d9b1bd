#include "sets/multiplexing.h"

#include "common/kernel_tick.h"

#include <math.h>

/* In nanoseconds of time enabled. */
enum {
    STARVED_AFTER = 1000000000,
    /* A native's first turn would make its share look tiny and its counts huge. So it is taken to
     * have had the set's mean share for this long before. */
    ASSUMED_PAST = 50000000,
    /* A long-run share moves by at most 2% in this time, so reads within it use the same one. */
    FACTORS_LAST = ASSUMED_PAST / 50
};

/* The time in which each native usually has one turn. */
static uint64_t usual_round(const struct set *set) { return set->native_count * USUAL_TICK; }

static uint64_t longest_fair_wait(const struct set *set) {
    uint64_t two_rounds = 2 * set->native_count * LONGEST_TICK;
    return two_rounds > STARVED_AFTER ? two_rounds : STARVED_AFTER;
}

static uint64_t longest_short_interval(const struct set *set) {
    return 2 * __atomic_load_n(&set->longest_miss, __ATOMIC_RELAXED);
}

/* An interval from the opening on has no other times than its own. */
static bool is_within(uint64_t limit, papi_sample_t start, papi_sample_t total) {
    return start.time_enabled > 0 && total.time_enabled - start.time_enabled <= limit;
}

bool multiplexing_is_short(const struct set *set, papi_sample_t start, papi_sample_t total) {
    return is_within(longest_short_interval(set), start, total);
}

double multiplexing_mean_share(const struct set *set, const papi_sample_t *totals) {
    int64_t enabled = 0, running = 0; /* enough for 512 natives over 200 days */
    uint64_t round = usual_round(set);
    for (const papi_sample_t *at = totals, *end = at + set->native_count; at < end; at++) {
        bool never_waits = at->time_running >= at->time_enabled && at->time_enabled > round;
        if (never_waits) continue;
        enabled = plus(enabled, (long long)at->time_enabled);
        running = plus(running, (long long)at->time_running);
    }
    return enabled > 0 ? (double)running / (double)enabled : 1;
}

inline double multiplexing_long_run_share(const struct set *set, papi_sample_t total,
                                          double mean_share) {
    /* In a fair rotation a native is ahead or behind by up to a quarter of a round, which says
     * nothing of its chances. */
    double enabled = (double)(int64_t)total.time_enabled;
    double running = (double)(int64_t)total.time_running;
    if (fabs(running - mean_share * enabled) <= 0.3 * (double)(int64_t)usual_round(set))
        return mean_share;
    return (running + mean_share * ASSUMED_PAST) / (enabled + ASSUMED_PAST);
}

static bool has_waited_too_long(const struct native_state *native, papi_sample_t total,
                                uint64_t longest_wait) {
    uint64_t last_turn = __atomic_load_n(&native->enabled_at_turn, __ATOMIC_RELAXED);
    return (int64_t)(total.time_enabled - last_turn) >= (int64_t)longest_wait;
}

bool multiplexing_is_starved(const struct set *set, const struct interval *interval) {
    for (size_t i = 0; i < set->native_count; i++) {
        papi_sample_t total = interval->totals[i];
        if (set->natives[i]->kind == PAPI_KIND_COUNTER &&
            total.time_running == interval_start(interval, i).time_running &&
            has_waited_too_long(&set->native_states[i], total, longest_fair_wait(set)))
            return true;
    }
    return false;
}

void multiplexing_note_miss(struct set *set, uint64_t length) {
    if (length < longest_fair_wait(set))
        __atomic_store_n(&set->longest_miss, length, __ATOMIC_RELAXED);
}

/* Rounds as nearest_integer does, but knows that the count is not negative. */
static inline bool scale(int64_t count, double factor, long long *estimate) {
    double product = (double)count * factor + 0.5;
    if (__builtin_expect(!(product < 0x1p63), 0)) return false;
    *estimate = (long long)product;
    return true;
}

/* Each store stands by itself, so a signal handler may cut in and do the same. */
__attribute__((noinline)) static void renew_factors(struct set *set, const papi_sample_t *totals) {
    double mean_share = multiplexing_mean_share(set, totals);
    for (size_t i = 0; i < set->native_count; i++) {
        papi_sample_t total = totals[i];
        double factor = total.time_running >= total.time_enabled
                            ? 1
                            : 1 / multiplexing_long_run_share(set, total, mean_share);
        __atomic_store(&set->native_states[i].long_run_factor, &factor, __ATOMIC_RELAXED);
    }
    __atomic_store_n(&set->factors_expire, totals->time_enabled + FACTORS_LAST, __ATOMIC_RELAXED);
}

static bool estimate_short(struct set *set, const papi_sample_t *totals, long long *counts) {
    if (totals->time_enabled >= __atomic_load_n(&set->factors_expire, __ATOMIC_RELAXED))
        renew_factors(set, totals);
    uint64_t longest_wait = longest_fair_wait(set);
    const struct native_state *native = set->native_states;
    const long long *baseline = set->baseline;
    size_t i = 0, natives = set->native_count;
    do {
        papi_sample_t start = native_load_baseline(&baseline[i], native);
        int64_t count = (int64_t)(totals->value - start.value);
        int64_t running = (int64_t)(totals->time_running - start.time_running);
        double factor;
        __atomic_load(&native->long_run_factor, &factor, __ATOMIC_RELAXED);
        counts[i] = count;
        if (running > 0) {
            if (count < 0 || (factor > 1 && !scale(count, factor, &counts[i]))) return false;
        } else if (running || count || !totals->time_running ||
                   has_waited_too_long(native, *totals, longest_wait)) {
            return false; /* without a turn it counts 0, but only if it may hope for one */
        }
    } while (native++, totals++, ++i < natives);
    return true;
}

static bool estimate_long(const struct set *set, const papi_sample_t *totals, long long *counts) {
    const struct native_state *native = set->native_states;
    const long long *baseline = set->baseline;
    size_t i = 0, natives = set->native_count;
    do {
        papi_sample_t start = native_load_baseline(&baseline[i], native);
        int64_t count = (int64_t)(totals->value - start.value);
        int64_t running = (int64_t)(totals->time_running - start.time_running);
        int64_t enabled = (int64_t)(totals->time_enabled - start.time_enabled);
        if (count < 0 || running <= 0) return false;
        if (running >= enabled)
            counts[i] = count;
        else if (!scale(count, (double)enabled / (double)running, &counts[i]))
            return false;
    } while (native++, totals++, ++i < natives);
    return true;
}

/* The natives are enabled and reset together, so the first one's interval stands for all. */
bool multiplexing_estimate(struct set *set, const papi_sample_t *totals, long long *counts) {
    papi_sample_t start = native_load_baseline(set->baseline, set->native_states);
    return multiplexing_is_short(set, start, *totals) ? estimate_short(set, totals, counts)
                                                      : estimate_long(set, totals, counts);
}
