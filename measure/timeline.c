#include "measure/timeline.h"

#include "measure/report.h"

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { BYTES = 4 << 20, LEAST_ENTRIES = 256, ENTRIES_FOR_A_RECORD = 4, SMALLEST_PAGE = 4096 };

struct timeline *timeline_new(const struct plan *plan) {
    struct timeline *timeline = calloc(1, sizeof *timeline);
    if (!timeline) return NULL;
    timeline->plan = plan;
    timeline->entry_size = sizeof(struct timeline_entry) + reading_size(plan);
    timeline->capacity = MAX(BYTES / timeline->entry_size, LEAST_ENTRIES);
    timeline->entries = malloc(timeline->capacity * timeline->entry_size);
    if (timeline->entries) return timeline;
    free(timeline);
    return NULL;
}

void timeline_free(struct timeline *timeline) {
    if (timeline) free(timeline->entries);
    free(timeline);
}

void timeline_hold(struct timeline *timeline) {
    while (atomic_exchange(&timeline->is_held, true)) nap();
}

void timeline_release(struct timeline *timeline) { timeline->is_held = false; }

static struct timeline_entry *last_entry(const struct timeline *timeline,
                                         const struct record *record) {
    return record->entries_to_last ? timeline_entry(timeline, record->entries_to_last - 1) : NULL;
}

/* Returns the record's entry for the window of `start`, or NULL. */
static struct timeline_entry *find_entry(const struct timeline *timeline,
                                         const struct record *record, long long start) {
    struct timeline_entry *last = last_entry(timeline, record);
    return last && (last->start ^ start) < timeline->resolution ? last : NULL;
}

static void merge(const struct plan *plan, struct timeline_entry *entry, long long end,
                  long long count, const long long *growth) {
    reading_add_growth(plan, entry->growth, growth, NULL);
    entry->end = end;
    entry->count += count;
}

static void merge_windows(struct timeline *timeline) {
    size_t count = timeline->count, kept = 0;
    for (size_t i = 0; i < count; i++) timeline_entry(timeline, i)->record->entries_to_last = 0;
    for (size_t i = 0; i < count; i++) {
        struct timeline_entry *entry = timeline_entry(timeline, i);
        struct timeline_entry *earlier = find_entry(timeline, entry->record, entry->start);
        if (earlier) {
            merge(timeline->plan, earlier, entry->end, entry->count, entry->growth);
            continue;
        }
        entry->record->entries_to_last = kept + 1;
        memmove(timeline_entry(timeline, kept++), entry, timeline->entry_size);
    }
    timeline->count = kept;
}

static void coarsen(struct timeline *timeline) {
    do {
        timeline->resolution = MAX(2 * timeline->resolution, 1);
        merge_windows(timeline);
    } while (timeline->count > timeline->capacity / 2 && timeline->resolution < 1LL << 62);
}

/* Each record needs an entry at least, so with very many the memory has to grow as theirs does. No
 * signal handler may find the timeline held by its own thread, or by one that waits for malloc. */
static void make_room(struct timeline *timeline) {
    size_t size = timeline->capacity * timeline->entry_size;
    bool grows = timeline->record_count > timeline->capacity / ENTRIES_FOR_A_RECORD;
    char *larger = grows ? malloc(2 * size) : NULL, *old = NULL;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    timeline_hold(timeline);
    if (larger) {
        old = timeline->entries;
        timeline->entries = memcpy(larger, old, size);
        timeline->capacity *= 2;
    } else {
        coarsen(timeline);
    }
    timeline_release(timeline);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    free(old);
}

bool timeline_add_span(struct timeline *timeline, struct record *record, long long start,
                       long long end, const long long *growth) {
    bool is_full = timeline->count == timeline->capacity;
    struct timeline_entry *entry = find_entry(timeline, record, start);
    /* Better a coarse entry than a thread that waits for a checkpoint. */
    if (!entry && is_full && timeline->is_held) entry = last_entry(timeline, record);
    if (entry) {
        merge(timeline->plan, entry, end, 1, growth);
        return false;
    }
    if (is_full) make_room(timeline);
    size_t count = timeline->count;
    if (count == timeline->capacity) return true; /* memory is out */
    entry = timeline_entry(timeline, count);
    *entry = (struct timeline_entry){record, start, end, 1};
    memcpy(entry->growth, growth, reading_size(timeline->plan));
    timeline->record_count += record->entries_to_last == 0;
    record->entries_to_last = count + 1;
    atomic_store_explicit(&timeline->count, count + 1, memory_order_release);
    uintptr_t last_byte_before = (uintptr_t)entry - 1;
    return is_full || last_byte_before % SMALLEST_PAGE + timeline->entry_size >= SMALLEST_PAGE;
}

void timeline_add(struct timeline *timeline, struct record *record, long long start,
                  const long long *growth) {
    timeline_add_span(timeline, record, start, start + growth[AT_TICKS], growth);
}
