#include "perf_event/user_pages.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* Shorter than a page, which the kernel rounds up to. */
enum { MAPPED_SIZE = sizeof(struct perf_event_mmap_page) };

bool user_pages_map(user_pages_t *user, const perf_groups_t *groups) {
    int saved_errno = errno;
    for (size_t i = 0; i < groups->count; i++) {
        perf_descriptor_t *descriptor = &groups->counters[i].descriptor;
        void *mapped = MAP_FAILED;
        /* Populated, or the first read would add a page fault to some other set's count. */
        if (!perf_descriptor_is_lost(descriptor, 0))
            mapped =
                mmap(NULL, MAPPED_SIZE, PROT_READ, MAP_SHARED | MAP_POPULATE, descriptor->fd, 0);
        user_page_t *page = user->pages[i] = mapped == MAP_FAILED ? NULL : mapped;
        if (page && page->cap_user_rdpmc && can_extend(page->pmc_width) &&
            page->pmc_width == user->pages[0]->pmc_width)
            continue;
        user_pages_unmap(user);
        errno = saved_errno;
        return false;
    }
    user->unused_bits = 64U - user->pages[0]->pmc_width;
    __atomic_store_n(&user->is_mapped, true, __ATOMIC_RELEASE);
    return true;
}

void user_pages_unmap(user_pages_t *user) {
    user->is_mapped = false;
    for (user_page_t **page = user->pages; *page; *page++ = NULL)
        munmap((void *)*page, MAPPED_SIZE);
}

bool user_page_sample(const user_pages_t *user, size_t i, papi_sample_t *sample) {
    user_page_t *page = user->pages[i];
    uint32_t sequence = page->lock;
    if (!page->cap_user_time) return false;
    /* The page's times are those of its last update; this is the time since. */
    uint64_t ticks = read_clock(), multiplier = page->time_mult, shift = page->time_shift;
    if (page->cap_user_time_short)
        ticks = page->time_cycles + ((ticks - page->time_cycles) & page->time_mask);
    uint64_t since = page->time_offset + (ticks >> shift) * multiplier +
                     (((ticks & ((1ULL << shift) - 1)) * multiplier) >> shift);
    sample->time_enabled = page->time_enabled + since;
    sample->time_running = page->time_running + since;
    static const long long zeros[MAX_USER_PAGES];
    long long totals[MAX_USER_PAGES];
    if (!user_page_count(user, i, totals, zeros)) return false;
    sample->value = (uint64_t)totals[i];
    return page->lock == sequence;
}
