/* Keeping an overflow handler's work out of the event that overflowed, without system calls.
 *
 * The counter runs on during the handler, and what it counts meanwhile is taken off its total. The
 * kernel's periods then end a little early, so a signal is dropped whenever they have gained half a
 * period on the program. The handler is thus called once for each period of the program's own. */
#ifndef PLUGINS_PERF_EVENT_SAMPLING_H
#define PLUGINS_PERF_EVENT_SAMPLING_H

#include "perf_event/user_pages.h"

/* One for each event of a set that overflows and has user pages. */
typedef struct {
    /* What handlers have added to the counter, or while one runs the complement of the total at its
     * start. It is one word, since other threads and handlers read it at any time. */
    volatile int64_t excluded;
    /* A recent reading of the counter. The page of an event that the kernel has throttled can be
     * too low by a whole turn of the counter, which shows against this. */
    uint64_t floor;
    int64_t excluded_before; /* the handler that runs */
    uint64_t due;            /* the total at which the next call is owed */
    bool must_pause;         /* a handler has taken much of a period */
} sampling_t;

/* Returns the total that users see, for the counter's and an `excluded` of the same moment. */
static inline uint64_t sampling_total(int64_t excluded, uint64_t counted) {
    return excluded < 0 ? ~(uint64_t)excluded : counted - (uint64_t)excluded;
}

/* As user_page_add. */
ALWAYS_INLINE bool sampling_add(const sampling_t *sampling, const user_pages_t *user,
                                user_page_t *page, unsigned flags, uint64_t *sum) {
    uint64_t counted = 0;
    int64_t excluded = sampling->excluded;
    if (UNLIKELY(excluded < 0)) {
        *sum += ~(uint64_t)excluded;
        return true;
    }
    *sum -= (uint64_t)excluded;
    __asm__ volatile("" : "+r"(*sum)); /* the caller's baseline is loaded before the counter */
    if (!user_page_add(user, page, flags, &counted)) return false;
    *sum += counted;
    return !UNLIKELY((int64_t)counted < (int64_t)sampling->floor) &&
           !UNLIKELY(sampling->excluded != excluded);
}

/* What to do about a signal. */
enum signal_action { SIGNAL_DROP, SIGNAL_HANDLE, SIGNAL_PAUSE_AND_HANDLE };

/* Each takes the counter's total at this moment. */
void sampling_start(sampling_t *sampling, uint64_t period, uint64_t counted);
enum signal_action sampling_enter(sampling_t *sampling, uint64_t period, uint64_t counted);
void sampling_leave(sampling_t *sampling, uint64_t period, uint64_t counted);

#endif
