/* The operations of a plugin whose set is nothing but a perf_groups_t. */
#ifndef COMMON_PERF_PLAIN_SET_H
#define COMMON_PERF_PLAIN_SET_H

#include "common/perf/groups.h"

/* Opens the counters of one of the set's events. The caller undoes a failure. */
typedef int perf_add_event_fn(const papi_set_t *set, size_t position, perf_groups_t *groups);

/* Serves as extend, and with a `first` of 0 as open. */
int perf_plain_extend(papi_set_t *set, size_t first, perf_add_event_fn *add);

void perf_plain_close(papi_set_t *set);
int perf_plain_start(papi_set_t *set);
int perf_plain_stop(papi_set_t *set);
int perf_plain_read(papi_set_t *set, papi_sample_t *samples);

#endif
