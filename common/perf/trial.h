/* Whether events get counters together. The kernel checks one group at a time against an empty PMU,
 * so it accepts sets that never run: the NMI watchdog holds a counter, and groups compete. */
#ifndef COMMON_PERF_TRIAL_H
#define COMMON_PERF_TRIAL_H

#include "common/perf/groups.h"

/* Whether every CPU has room for all the counters that are not multiplexed, now that those from
 * index `first` on are new. A small set costs no system call. */
bool perf_trial_fits_set(const perf_groups_t *groups, size_t first);

/* Whether the group that counter number `leader` leads would still run with one more event. */
bool perf_trial_fits_group(const perf_groups_t *groups, int leader, const perf_code_t *code);

/* Keeps count of the open sets that use the CPU's counters, by steps of 1 and -1. */
void perf_trial_count_set(const perf_groups_t *groups, int step);

#endif
