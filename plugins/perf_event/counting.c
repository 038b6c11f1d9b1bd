/* The life of a set: open, extend, start, stop and close. */
#include "perf_event/counting.h"

#include "common/perf/host.h"
#include "perf_event/machine.h"

#include <stdlib.h>

static void switch_off(counting_t *counting) {
    keep_enabled_remove(counting);
    if (is_on(&counting->enabled)) disable(counting);
}

static bool keeps_enabled(const papi_set_t *set) {
    const counting_t *counting = set->state;
    return machine.keep_enabled && counts_own_thread(set) && !counting->overflows &&
           !(set->flags & PAPI_SET_MULTIPLEX);
}

int counting_extend(papi_set_t *set, size_t first) {
    counting_t *counting = set->state;
    switch_off(counting);
    size_t counters_before = counting->groups.count;
    int result = PAPI_OK;
    for (size_t i = first; result == PAPI_OK && i < set->count; i++) result = layout_add(set, i);
    if (result == PAPI_OK)
        result = perf_groups_check_room(&counting->groups, counters_before,
                                        set->events[set->count - 1]->name);
    if (result != PAPI_OK) {
        perf_groups_truncate(&counting->groups, counters_before);
        scheduler_truncate(&counting->scheduler, first, false);
        return result;
    }
    for (size_t i = first; i < set->count; i++) {
        const perf_code_t *code = perf_code_of(set->events[i]);
        if (set->overflow_periods && set->overflow_periods[i])
            counting->overflows = true;
        else if (code->precise && !code->period && !code->most_precise &&
                 code->source == PERF_SOURCE_CORE)
            counting->lacks_period = true;
    }
    counting->needs_preparing =
        counting->overflows || counting->lacks_period || machine.keep_enabled;
    if (counting->scheduler.count > 0) set->traits = 0; /* those totals never stand still */
    user_pages_unmap(&counting->user);
    reading_prepare(set);
    if (!counting->overflows || !counting->may_map) return PAPI_OK;
    /* A set that overflows is never extended. Without memory it is read by the kernel. */
    counting->sampling = calloc(set->count, sizeof *counting->sampling);
    counting->may_map = counting->sampling != NULL;
    return PAPI_OK;
}

int counting_open(papi_set_t *set) {
    /* Not calloc: glibc's is slower, since it skips the thread's cache of freed blocks. */
    counting_t *counting = set->state = malloc(sizeof *counting);
    if (!counting) return perf_fail_no_memory();
    *counting = (counting_t){.opener = thread_pointer(), .set = set};
    int result = counting_extend(set, 0);
    if (result != PAPI_OK) {
        free(counting);
        set->state = NULL;
    } else if (!keeps_enabled(set) && counting->scheduler.count == 0) {
        set->traits = PAPI_TRAIT_STILL_WHEN_STOPPED;
    }
    return result;
}

void counting_close(papi_set_t *set) {
    counting_t *counting = set->state;
    /* A child has no user pages, and shares the counters with its parent. The parent stops them,
     * since a child's copy of a descriptor would keep them going. */
    if (!(set->flags & PAPI_SET_FORKED)) {
        switch_off(counting);
        user_pages_unmap(&counting->user);
    }
    perf_groups_truncate(&counting->groups, 0);
    scheduler_truncate(&counting->scheduler, 0, set->flags & PAPI_SET_FORKED);
    if (counting->sampling) free(counting->sampling);
    free(counting);
}

static inline int enable(counting_t *counting) {
    /* User pages make each start cost more by about what they save a read. */
    if (counting->unmapped_reads > 0) counting->unmapped_reads--;
    turn(&counting->enabled, true);
    return perf_groups_start(&counting->groups);
}

__attribute__((noinline)) static int prepare_and_enable(papi_set_t *set) {
    counting_t *counting = set->state;
    if (counting->lacks_period)
        return perf_fail(PAPI_EINVAL, "an event with :precise needs a period: call PAPI_overflow "
                                      "for it, add :period=N to its name, or leave out :precise");
    if (machine.keep_enabled) {
        if (counting->uses_pmu) keep_enabled_disable_stopped();
        counting->stays_enabled = keeps_enabled(set);
        if (counting->stays_enabled && counting->uses_pmu) keep_enabled_add(counting);
        if (counting->stays_enabled) reading_map(set); /* every start and stop will be a read */
    }
    int result = counting->overflows ? overflow_arm(set) : PAPI_OK;
    return result == PAPI_OK ? enable(counting) : result;
}

int counting_start(papi_set_t *set) {
    counting_t *counting = set->state;
    turn(&counting->started, true); /* from here on, no signal handler disables it */
    if (is_on(&counting->enabled)) return PAPI_OK;
    return counting->needs_preparing ? prepare_and_enable(set) : enable(counting);
}

int counting_stop(papi_set_t *set) {
    counting_t *counting = set->state;
    turn(&counting->started, false);
    return counting->stays_enabled ? PAPI_OK : disable(counting);
}
