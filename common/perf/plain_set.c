#include "common/perf/plain_set.h"

#include "common/perf/host.h"

#include <stdlib.h>

int perf_plain_extend(papi_set_t *set, size_t first, perf_add_event_fn *add) {
    if (first == 0) set->state = calloc(1, sizeof(perf_groups_t));
    perf_groups_t *groups = set->state;
    if (!groups) return perf_fail_no_memory();
    set->traits = PAPI_TRAIT_STILL_WHEN_STOPPED;
    size_t count_before = groups->count;
    int result = PAPI_OK;
    for (size_t i = first; i < set->count && result == PAPI_OK; i++) result = add(set, i, groups);
    if (result == PAPI_OK)
        result = perf_groups_check_room(groups, count_before, set->events[set->count - 1]->name);
    if (result == PAPI_OK) return result;

    perf_groups_truncate(groups, count_before);
    for (size_t i = 0; i < count_before; i++) /* an older leader may have been given a position */
        if (groups->counters[i].position >= (int)first)
            groups->counters[i].position = PERF_NO_POSITION;
    if (first == 0) perf_plain_close(set);
    return result;
}

void perf_plain_close(papi_set_t *set) {
    perf_groups_truncate(set->state, 0);
    free(set->state);
    set->state = NULL;
}

int perf_plain_start(papi_set_t *set) { return perf_groups_start(set->state); }
int perf_plain_stop(papi_set_t *set) { return perf_groups_stop(set->state); }

int perf_plain_read(papi_set_t *set, papi_sample_t *samples) {
    return perf_groups_read(set->state, samples, set->count);
}
