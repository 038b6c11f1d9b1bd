/* Reading counters without a system call, through the page that the kernel keeps for each. */
#ifndef PLUGINS_PERF_EVENT_USER_PAGES_H
#define PLUGINS_PERF_EVENT_USER_PAGES_H

#include "common/perf/groups.h"
#include "perf_event/cpu.h"

#include <linux/perf_event.h>

enum { MAX_USER_PAGES = 32 };

typedef const volatile struct perf_event_mmap_page user_page_t;

typedef struct {
    user_page_t *pages[MAX_USER_PAGES + 1]; /* ends in NULL */
    unsigned unused_bits;                   /* 64 minus the counters' width */
    bool is_mapped;
} user_pages_t;

/* Maps a page for each stopped counter, or none if any does not allow
 * reads. Safe in a signal handler. */
bool user_pages_map(user_pages_t *user, const perf_groups_t *groups);
void user_pages_unmap(user_pages_t *user);

/* Both return false if the event is not on a counter, or if the kernel changed the page meanwhile,
 * which is rare enough to leave to a system call. Only the counted thread may call them: any
 * other would read the counters of its own CPU. */

/* Stores the total less baseline[i] in values[i]. */
ALWAYS_INLINE bool user_page_count(const user_pages_t *user, size_t i, long long *values,
                                   const long long *baseline) {
    /* The kernel writes the page on this CPU, so the order of the volatile accesses is enough. */
    user_page_t *page = user->pages[i];
    uint32_t sequence = page->lock, index = page->index;
    if (__builtin_expect(index == 0, 0)) return false;
    uint64_t since = (uint64_t)page->offset - (uint64_t)baseline[i];
    __asm__ volatile("" : "+r"(since)); /* the baseline is loaded before the counter */
    since += (uint64_t)sign_extend(read_counter(index), &user->unused_bits);
    if (__builtin_expect(page->lock != sequence, 0)) return false;
    values[i] = (long long)since;
    return true;
}

bool user_page_sample(const user_pages_t *user, size_t i, papi_sample_t *sample);

#endif
