/* The state of an open set, and the operations on it. */
#ifndef PLUGINS_PERF_EVENT_COUNTING_H
#define PLUGINS_PERF_EVENT_COUNTING_H

#include "common/perf/groups.h"
#include "perf_event/sampling.h"
#include "perf_event/scheduler.h"
#include "perf_event/user_pages.h"

#include <stdatomic.h>

typedef struct counting {
    void *opener; /* the thread pointer of the thread that opened it */
    user_pages_t user;
    papi_set_t *set;
    perf_groups_t groups;
    scheduler_counts_t scheduler;
    /* The user has started it; the kernel is counting. With keep_enabled, a set can be only the
     * second. */
    atomic_bool started, enabled;
    bool uses_pmu, overflows;
    bool lacks_period;    /* of a precise event */
    bool needs_preparing; /* a start is more than its ioctls */

    /* overflow.c */
    size_t paused;        /* the index plus 1 of the counter that a handler has paused */
    sampling_t *sampling; /* NULL unless it overflows and may have user pages */

    /* reading.c */
    papi_read_since_fn *read_from_kernel;
    bool may_map;
    unsigned unmapped_reads, reads_for_pages;
    uint64_t checked; /* page_readers.c */

    /* keep_enabled.c */
    bool stays_enabled, is_listed;
    struct counting *next_listed, **listed_link;
} counting_t;

/* Signal handlers and other threads look at these flags, but order nothing by them. */
static inline bool is_on(const atomic_bool *flag) {
    return atomic_load_explicit(flag, memory_order_relaxed);
}

static inline void turn(atomic_bool *flag, bool on) {
    atomic_store_explicit(flag, on, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
}

ALWAYS_INLINE bool is_owner(const counting_t *counting) {
    return __builtin_expect(counting->opener == thread_pointer(), 1);
}

/* Really stops the counters. */
static inline int disable(counting_t *counting) {
    turn(&counting->enabled, false);
    return perf_groups_stop(&counting->groups);
}

/* Whether the set counts the thread that opened it, and no other. */
static inline bool counts_own_thread(const papi_set_t *set) {
    return set->thread == 0 && !(set->flags & (PAPI_SET_INHERIT | PAPI_SET_SYSTEM));
}

/* layout.c: opens the kernel events behind one of the set's. A failure may leave some open. */
int layout_add(papi_set_t *set, size_t position);

/* counting.c */
int counting_open(papi_set_t *set);
int counting_extend(papi_set_t *set, size_t first);
void counting_close(papi_set_t *set);
int counting_start(papi_set_t *set);
int counting_stop(papi_set_t *set);

/* reading.c: chooses the readers anew, once the counters have changed. */
void reading_prepare(papi_set_t *set);
/* Moves a set that is not enabled to user pages, if it can use them. */
void reading_map(papi_set_t *set);
int reading_read(papi_set_t *set, papi_sample_t *samples);

/* page_readers.c: for a set whose pages are mapped. */
papi_read_since_fn *page_reader_for(const papi_set_t *set);

/* overflow.c */
int overflow_arm(papi_set_t *set);
int overflow_on_signal(papi_set_t *set, const void *info);
void overflow_rearm(papi_set_t *set, size_t position);

/* keep_enabled.c: the sets that may hold counters while stopped. */
void keep_enabled_add(counting_t *counting);
void keep_enabled_remove(counting_t *counting);
/* Really stops the calling thread's sets that are enabled but not started. */
void keep_enabled_disable_stopped(void);
void keep_enabled_after_fork(const papi_host_t *host);

#endif
