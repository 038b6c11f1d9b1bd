#include "sets/multiplexing.h"

#include <math.h>

/* In nanoseconds of time enabled. */
enum {
    STARVED_AFTER = 1000000000,
    /* The kernel moves a set on by one native at each tick. */
    USUAL_TICK = 4000000,
    LONGEST_TICK = 10000000,
    /* A native's first turn would make its share look tiny and its counts huge. So it is taken to
     * have had the set's mean share for this long before. */
    ASSUMED_PAST = 50000000
};

/* The time in which each native usually has one turn. */
static uint64_t usual_round(const struct set *set) { return set->native_count * USUAL_TICK; }

static uint64_t longest_fair_wait(const struct set *set) {
    uint64_t two_rounds = 2 * set->native_count * LONGEST_TICK;
    return two_rounds > STARVED_AFTER ? two_rounds : STARVED_AFTER;
}

bool multiplexing_is_short(const struct set *set, papi_sample_t start, papi_sample_t total) {
    /* An interval from the opening on has no other times than its own. */
    return start.time_enabled > 0 && total.time_enabled - start.time_enabled <=
                                         2 * __atomic_load_n(&set->longest_miss, __ATOMIC_RELAXED);
}

double multiplexing_mean_share(const struct set *set, const papi_sample_t *totals) {
    double enabled = 0, running = 0;
    for (size_t i = 0; i < set->native_count; i++) {
        bool never_waits = totals[i].time_running >= totals[i].time_enabled &&
                           totals[i].time_enabled > usual_round(set);
        if (never_waits) continue;
        enabled += (double)totals[i].time_enabled;
        running += (double)totals[i].time_running;
    }
    return enabled > 0 ? running / enabled : 1;
}

double multiplexing_long_run_share(const struct set *set, papi_sample_t total, double mean_share) {
    /* In a fair rotation a native is ahead or behind by up to a quarter of a round, which says
     * nothing of its chances. */
    double enabled = (double)total.time_enabled, running = (double)total.time_running;
    if (fabs(running - mean_share * enabled) <= 0.3 * (double)usual_round(set)) return mean_share;
    return (running + mean_share * ASSUMED_PAST) / (enabled + ASSUMED_PAST);
}

static bool had_turn(const struct interval *interval, size_t position) {
    return interval->totals[position].time_running !=
           interval_start(interval, position).time_running;
}

bool multiplexing_is_starved(const struct set *set, const struct interval *interval) {
    for (size_t i = 0; i < set->native_count; i++) {
        if (set->natives[i]->kind != PAPI_KIND_COUNTER) continue;
        uint64_t last_turn =
            __atomic_load_n(&set->native_states[i].enabled_at_turn, __ATOMIC_RELAXED);
        int64_t wait = (int64_t)(interval->totals[i].time_enabled - last_turn);
        if (!had_turn(interval, i) && wait >= (int64_t)longest_fair_wait(set)) return true;
    }
    return false;
}

void multiplexing_end_interval(struct set *set, const struct interval *interval) {
    for (size_t i = 0; i < set->native_count; i++) {
        uint64_t end = interval->totals[i].time_enabled;
        uint64_t length = end - interval_start(interval, i).time_enabled;
        if (had_turn(interval, i))
            __atomic_store_n(&set->native_states[i].enabled_at_turn, end, __ATOMIC_RELAXED);
        else if (length > set->longest_miss && length < longest_fair_wait(set))
            __atomic_store_n(&set->longest_miss, length, __ATOMIC_RELAXED);
    }
}
