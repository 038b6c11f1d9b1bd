/* One thread's event sets, from its first region until it stops them or ends. */
#ifndef MEASURE_REGIONS_COUNTING_H
#define MEASURE_REGIONS_COUNTING_H

#include "measure/collector.h"
#include "measure/regions/tree.h"

struct region_thread {
    /* The set that has all the events, as plain totals, or PAPI_NULL. Calls may take the quick way
     * while `quick_set` is that set. PAPI_shutdown shows there as a read that fails. */
    atomic_int quick_set;
    int only_set;
    size_t event_count;
    struct tree tree;
    struct collector *collector; /* NULL while stopped */
    unsigned generation;         /* in which they were opened */
    bool needs_full_readings;    /* once true it stays so, as the tree holds such readings */
    bool is_live;                /* it has not ended */
    /* For other threads: the collector while it counts, and how many of them are using it. */
    _Atomic(struct collector *) shown;
    atomic_int onlookers;
    long long *peeked, *copied; /* readings for a snapshot */
    size_t skipped;             /* begins that failed, whose ends are still to come */
    long long *later;           /* a second reading */
    long long now[];
};

static inline int counting_quick_set(const struct region_thread *thread) {
    return thread ? atomic_load_explicit(&thread->quick_set, memory_order_relaxed) : PAPI_NULL;
}

static inline bool counting_is_on(const struct region_thread *thread) {
    return thread && thread->collector && thread->generation == papillon_generation();
}

/* Returns NULL when memory is out. */
struct region_thread *counting_new_thread(const struct plan *plan, bool has_timeline);

/* Takes `collector`, which are allocated and hold their events, also if it fails. */
bool counting_start(struct region_thread *thread, struct collector *collector);

/* Drops the open regions, each as a problem that ends in `cause`, and frees the collector. */
void counting_stop(struct region_thread *thread, const char *cause);

void counting_read(struct region_thread *thread, enum edge edge, long long *reading);

/* Keeps all work since thread->now was read out of the open regions. */
void counting_hide_work(struct region_thread *thread);

void counting_set_skipped(struct region_thread *thread, size_t skipped);

/* For other threads and signal handlers. The result, which is NULL if the thread is not counting,
 * stays open until the second call. */
struct collector *counting_borrow(struct region_thread *thread);
void counting_give_back(struct region_thread *thread);

static inline struct region_thread *counting_owner(struct thread_records *records) {
    return (struct region_thread *)((char *)records - offsetof(struct region_thread, tree.records));
}

#endif
