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

/* Learns from an interval whose end becomes the baseline. */
void multiplexing_end_interval(struct set *set, const struct interval *interval);

#endif
