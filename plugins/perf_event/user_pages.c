#include "perf_event/user_pages.h"

#include "common/perf/vendor.h"

#include <errno.h>
#include <stddef.h>
#include <sys/mman.h>

/* Shorter than a page, which the kernel rounds up to. */
enum { MAPPED_SIZE = sizeof(struct perf_event_mmap_page) };

/* glibc has these from 2.35 on. The size is 0 if it has not registered its threads. */
// NOLINTBEGIN(bugprone-reserved-identifier)
extern const ptrdiff_t __rseq_offset __attribute__((weak, visibility("default")));
extern const unsigned __rseq_size __attribute__((weak, visibility("default")));
// NOLINTEND(bugprone-reserved-identifier)

uint64_t *own_rseq_cs(void) {
    if (!&__rseq_size || __rseq_size == 0) return NULL;
    struct {
        int32_t first_cpu, cpu;
        uint64_t rseq_cs;
    } *rseq = (void *)((char *)thread_pointer() + __rseq_offset);
    return rseq->cpu >= 0 ? &rseq->rseq_cs : NULL;
}

/* Every read by the kernel clears the register of the topdown metrics. The page of an event that is
 * pinned among others that take turns would not tell that it has lost its counter. */
bool user_page_serves(const perf_code_t *code) {
    return code->source == PERF_SOURCE_CORE && code->cpu < 0 && !code->precise && !code->pinned &&
           !perf_is_topdown_metric(code);
}

static bool map_page(user_pages_t *user, size_t i, perf_descriptor_t *descriptor) {
    if (perf_descriptor_is_lost(descriptor, 0)) return false;
    /* Populated, or the first read would add a page fault to some other set's count. */
    void *mapped = mmap(NULL, MAPPED_SIZE, PROT_READ, MAP_SHARED | MAP_POPULATE, descriptor->fd, 0);
    if (mapped == MAP_FAILED) return false;
    user_page_t *page = user->pages[i] = mapped;
    if (!user->first) user->first = page;
    return USUAL_WIDTH > 0 && page->cap_user_rdpmc && page->pmc_width >= 1 &&
           page->pmc_width <= 64 && page->pmc_width == user->first->pmc_width;
}

bool user_pages_map(user_pages_t *user, const perf_groups_t *groups) {
    int saved_errno = errno;
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < groups->count; i++)
        if (user_page_serves(groups->counters[i].code))
            is_whole = map_page(user, i, &groups->counters[i].descriptor);
    if (!is_whole || !user->first) {
        user_pages_unmap(user);
        errno = saved_errno;
        return false;
    }
    user->width = user->first->pmc_width;
    user->rseq_cs = own_rseq_cs();
    __atomic_store_n(&user->count, (unsigned)groups->count, __ATOMIC_RELEASE);
    return true;
}

void user_pages_unmap(user_pages_t *user) {
    if (!user->first) return;
    user->count = 0;
    for (size_t i = 0; i < MAX_USER_PAGES; i++)
        if (user->pages[i]) munmap((void *)user->pages[i], MAPPED_SIZE);
    *user = (user_pages_t){0};
}

/* Nanoseconds, from an origin that each page's time_offset makes up for. */
static uint64_t clock_of(user_page_t *page) {
    uint64_t ticks = read_clock(), multiplier = page->time_mult, shift = page->time_shift;
    if (page->cap_user_time_short)
        ticks = page->time_cycles + ((ticks - page->time_cycles) & page->time_mask);
    return (ticks >> shift) * multiplier +
           (((ticks & ((1ULL << shift) - 1)) * multiplier) >> shift);
}

/* If no event is on a counter, the program may have disabled them all, with prctl. */
static bool has_running_event(const user_pages_t *user) {
    for (size_t i = 0; i < user->count; i++)
        if (user->pages[i] && user->pages[i]->index) return true;
    return false;
}

/* The usual case, in which every page tells all. One that waits does so only if another runs. */
ALWAYS_INLINE bool sample_all(const user_pages_t *user, uint64_t clock, papi_sample_t *samples) {
    user_page_t *const *page = user->pages;
    bool has_run = false;
    for (; *page; page++, samples++) {
        uint64_t value = 0;
        if (!user_page_add_timed(user, *page, PAGE_TIMED | PAGE_MAY_WAIT, &value, clock, samples,
                                 &has_run))
            return false;
        samples->value = value;
    }
    return has_run && page == user->pages + user->count;
}

__attribute__((noinline)) static uint32_t sample_each(const user_pages_t *user, uint64_t clock,
                                                      bool trusts_waiting, papi_sample_t *samples) {
    unsigned flags = trusts_waiting && has_running_event(user) ? PAGE_MAY_WAIT : 0;
    uint32_t missing = 0;
    bool has_run;
    for (size_t i = 0; i < user->count; i++) {
        samples[i].value = 0;
        if (!user->pages[i] ||
            !user_page_add_timed(user, user->pages[i], flags | PAGE_TIMED | PAGE_ANY_WIDTH,
                                 &samples[i].value, clock, &samples[i], &has_run))
            missing |= 1U << i;
    }
    return missing;
}

uint32_t user_pages_sample(const user_pages_t *user, bool trusts_waiting, papi_sample_t *samples) {
    user_page_t *first = user->first;
    uint32_t sequence = first->lock;
    if (!first->cap_user_time) return UINT32_MAX;
    uint64_t clock = clock_of(first);
    if (first->lock != sequence) return UINT32_MAX;
    if (!trusts_waiting) return sample_each(user, clock, false, samples);
    if (user->width == USUAL_WIDTH && sample_all(user, clock, samples)) return 0;
    return sample_each(user, clock, true, samples);
}
