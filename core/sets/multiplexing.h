/* What a multiplexed set's times say about its counts.
 *
 * Over an interval of many turns, the best estimate is the count scaled by that interval's own
 * times. A shorter interval is mostly counted whole or missed whole. It reads 0 when it is missed,
 * so when it is counted it must stand for the missed ones too, or a profiler's sum over the visits
 * of a region would fall short. Its count is therefore divided by the chance of being counted,
 * which is the native's share of the time in the long run. The choice between the two goes by the
 * interval's length alone: going by whether it was counted would bring the bias back. */
#ifndef CORE_SETS_MULTIPLEXING_H
#define CORE_SETS_MULTIPLEXING_H

#include "sets/arithmetic.h"

/* Whether a native could have missed an interval as long as this one of its own. */
bool multiplexing_is_short(const struct set *set, papi_sample_t start, papi_sample_t total);

/* Both since the set was opened. The mean is over the natives that take turns. */
double multiplexing_mean_share(const struct set *set, const papi_sample_t *totals);
double multiplexing_long_run_share(const struct set *set, papi_sample_t total, double mean_share);

/* Whether some native has waited so long that no turn can be hoped for. */
bool multiplexing_is_starved(const struct set *set, const struct interval *interval);

/* For a set that has_only_sums: gives each native's estimate since the baseline, as set_evaluate
 * scales it for sums. Returns false where that has more to weigh: an event without a turn in a long
 * interval, or a baseline that has moved past `totals`. */
bool multiplexing_estimate(struct set *set, const papi_sample_t *totals, long long *counts);

/* Notes that a native has had no turn in an interval longer than any such before. */
void multiplexing_note_miss(struct set *set, uint64_t length);

/* Learns from a native's interval whose end becomes the baseline. */
static inline void multiplexing_end_interval(struct set *set, struct native_state *native,
                                             papi_sample_t start, papi_sample_t total) {
    uint64_t length = total.time_enabled - start.time_enabled;
    if (total.time_running != start.time_running)
        __atomic_store_n(&native->enabled_at_turn, total.time_enabled, __ATOMIC_RELAXED);
    else if (__builtin_expect(length > set->longest_miss, 0))
        multiplexing_note_miss(set, length);
}

#endif
