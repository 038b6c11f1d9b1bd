/* One thread's visits, or papi_stat's intervals, in bounded memory. When that is full, the visits
 * of one record that start in the same window become one entry, and the windows double until half
 * of the memory is free again. */
#ifndef MEASURE_TIMELINE_H
#define MEASURE_TIMELINE_H

#include "measure/reading.h"

#include <stdatomic.h>

struct record;

struct timeline_entry {
    struct record *record;
    long long start, end; /* in ticks */
    long long count;
    long long growth[];
};

struct timeline {
    const struct plan *plan;
    char *entries;
    size_t entry_size, capacity;
    atomic_size_t count;
    size_t record_count;  /* those that have an entry */
    long long resolution; /* the windows' length in ticks: a power of 2, or 0 */
    atomic_bool is_held;
};

/* Returns NULL if memory is out. */
struct timeline *timeline_new(const struct plan *plan);
void timeline_free(struct timeline *timeline);

/* Adds a visit that is not interrupted, so that it lasts for its growth's ticks. */
void timeline_add(struct timeline *timeline, struct record *record, long long start,
                  const long long *growth);

/* Returns whether that may have taken page faults or long work. */
bool timeline_add_span(struct timeline *timeline, struct record *record, long long start,
                       long long end, const long long *growth);

static inline struct timeline_entry *timeline_entry(const struct timeline *timeline, size_t index) {
    return (struct timeline_entry *)(timeline->entries + index * timeline->entry_size);
}

/* Keeps the entries in their places for another thread or a signal handler. */
void timeline_hold(struct timeline *timeline);
void timeline_release(struct timeline *timeline);

#endif
