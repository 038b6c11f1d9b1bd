/* With keep_enabled, a stopped set holds its counters until another set of its thread needs any. */
#include "perf_event/counting.h"

#include <sched.h>

static counting_t *parkers;

/* Any thread may close a set, hence a lock. It names its holder, so that a signal handler that
 * starts a set does not wait for the code that it interrupted. */
static _Atomic(void *) holder;

static bool lock(void) {
    for (void *found = NULL; !atomic_compare_exchange_strong(&holder, &found, thread_pointer());
         found = NULL) {
        if (found == thread_pointer()) return false;
        sched_yield();
    }
    return true;
}

static void unlock(void) { holder = NULL; }

void parking_enter(counting_t *counting) {
    if (counting->is_parker) return;
    if (!lock()) {
        counting->may_park = false;
        return;
    }
    counting->next_parker = parkers;
    if (parkers) parkers->parker_link = &counting->next_parker;
    counting->parker_link = &parkers;
    parkers = counting;
    counting->is_parker = true;
    unlock();
}

void parking_leave(counting_t *counting) {
    if (!counting->is_parker) return;
    bool locked = lock();
    *counting->parker_link = counting->next_parker;
    if (counting->next_parker) counting->next_parker->parker_link = counting->parker_link;
    counting->is_parker = false;
    if (locked) unlock();
}

void parking_evict(void) {
    if (!lock()) return;
    for (counting_t *other = parkers; other; other = other->next_parker)
        if (other->opener == thread_pointer() && !is_on(&other->started) && is_on(&other->enabled))
            disable(other);
    unlock();
}

void parking_after_fork(const papi_host_t *host) {
    (void)host;
    parkers = NULL;
    unlock();
}
