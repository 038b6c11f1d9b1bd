/* The page that the kernel keeps for each counter, which gives its total without a system call. */
#ifndef PLUGINS_PERF_EVENT_USER_PAGES_H
#define PLUGINS_PERF_EVENT_USER_PAGES_H

#include "common/perf/groups.h"
#include "perf_event/cpu.h"

#include <linux/perf_event.h>
#include <stdatomic.h>

enum { MAX_USER_PAGES = 32 };

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

typedef const volatile struct perf_event_mmap_page user_page_t;

typedef struct {
    /* One for each counter, and then NULL. It is NULL too for one that only the kernel can read. */
    user_page_t *pages[MAX_USER_PAGES + 1];
    unsigned width;     /* of the counters, in bits */
    unsigned count;     /* of the counters; 0 until the pages are mapped */
    user_page_t *first; /* that is not NULL */
    uint64_t *rseq_cs;  /* the counted thread's, if it has registered restartable sequences */
} user_pages_t;

/* Whether a counter with this code has a page that tells its total. */
bool user_page_serves(const perf_code_t *code);

/* Returns the calling thread's word for its current restartable sequence, or NULL. */
uint64_t *own_rseq_cs(void);

/* On the counted thread, maps a page for each stopped counter that one serves, or none if any does
 * not allow reads. Safe in a signal handler. */
bool user_pages_map(user_pages_t *user, const perf_groups_t *groups);
void user_pages_unmap(user_pages_t *user);

/* Flags for user_page_add. Callers give constants, so that each pays only for what it asks. */
enum {
    PAGE_MAY_WAIT = 1 << 0, /* the event may be off its counter, and its page then has the total */
    PAGE_MAY_MOVE = 1 << 1, /* the thread may move to a core that lacks the counter */
    PAGE_TIMED = 1 << 2,    /* user_page_add_timed is to fill `times` */
    PAGE_ANY_WIDTH = 1 << 3 /* the counter need not have USUAL_WIDTH; not with PAGE_MAY_MOVE */
};

/* Adds a page's total to `*sum`. Returns false if the event is off its counter or the kernel has
 * changed the page meanwhile, which is rare enough to leave to a system call. With PAGE_TIMED,
 * `times` gets the event's times at the moment `clock`, and `*is_running` is set if it is on a
 * counter. Only the counted thread may call this: any other would read the counters of its own CPU.
 */
ALWAYS_INLINE bool user_page_add_timed(const user_pages_t *user, user_page_t *page, unsigned flags,
                                       uint64_t *sum, uint64_t clock, papi_sample_t *times,
                                       bool *is_running) {
    /* The kernel writes the page on this CPU, so the compiler's order is enough. Between the fences
     * it may load as it likes, which saves it instructions. */
    const struct perf_event_mmap_page *fields = (const struct perf_event_mmap_page *)page;
    uint32_t sequence = page->lock;
    atomic_signal_fence(memory_order_seq_cst);
    uint32_t index = page->index;
    if (UNLIKELY(index == 0 && !(flags & PAGE_MAY_WAIT))) return false;
    uint64_t total = *sum + (uint64_t)fields->offset;
    __asm__ volatile("" : "+r"(total)); /* the caller's baseline is loaded before the counter */
    if (flags & PAGE_TIMED) {
        /* The page's times are those of its last update, which must not be after the clock's. */
        uint64_t since = clock + fields->time_offset;
        if (UNLIKELY((int64_t)since < 0)) return false;
        times->time_enabled = fields->time_enabled + since;
        times->time_running = fields->time_running + (index ? since : 0);
        if (index) *is_running = true;
    }
    if (index && (flags & PAGE_ANY_WIDTH))
        total +=
            (uint64_t)((int64_t)(read_bits(index) << (64 - user->width)) >> (64 - user->width));
    else if (index && (flags & PAGE_MAY_MOVE))
        total += read_counter_in_place(index, &sequence, user->rseq_cs, &page->lock);
    else if (index)
        total += read_counter(index);
    *sum = total;
    atomic_signal_fence(memory_order_seq_cst);
    return !UNLIKELY(fields->lock != sequence);
}

/* The same without times. */
ALWAYS_INLINE bool user_page_add(const user_pages_t *user, user_page_t *page, unsigned flags,
                                 uint64_t *sum) {
    return user_page_add_timed(user, page, flags, sum, 0, NULL, NULL);
}

/* Fills a sample for each counter of a running set whose events take turns. Returns a bit for each
 * that it could not. */
uint32_t user_pages_sample(const user_pages_t *user, bool trusts_waiting, papi_sample_t *samples);

#endif
