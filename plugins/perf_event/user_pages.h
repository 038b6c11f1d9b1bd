/* Reading counters without a system call, through the page that the kernel keeps for each. */
#ifndef PLUGINS_PERF_EVENT_USER_PAGES_H
#define PLUGINS_PERF_EVENT_USER_PAGES_H

#include "perf/groups.h"
#include "perf_event/cpu.h"

#include <linux/perf_event.h>

enum { MAX_USER_PAGES = 32 };

typedef const volatile struct perf_event_mmap_page user_page_t;

/* All zero when nothing is mapped. */
typedef struct {
    /* The thread that is counted. Any other would read its own CPU's counters. */
    void *owner;
    uint64_t unused_bits;                   /* 64 minus the counters' width */
    user_page_t *pages[MAX_USER_PAGES + 1]; /* ends in NULL */
} user_pages_t;

/* Maps a page for each stopped counter, for the calling thread, or none if any does not allow
 * reads. Safe in a signal handler. */
bool user_pages_map(user_pages_t *user, const perf_groups_t *groups);
void user_pages_unmap(user_pages_t *user);

/* Both return false if the event is not on a counter, or if the kernel changed the page meanwhile,
 * which is rare enough to leave to a system call. Only the owner may call them. */

ALWAYS_INLINE bool user_page_count(user_page_t *page, uint64_t unused_bits, uint64_t *count) {
    /* The kernel writes the page on this CPU, so the order of the volatile accesses is enough. */
    uint32_t sequence = page->lock, index = page->index;
    if (__builtin_expect(index == 0, 0)) return false;
    int64_t extended = (int64_t)(read_counter(index) << unused_bits) >> unused_bits;
    *count = (uint64_t)page->offset + (uint64_t)extended;
    return __builtin_expect(page->lock == sequence, 1);
}

bool user_page_sample(user_page_t *page, uint64_t unused_bits, papi_sample_t *sample);

#endif
