/* With keep_enabled, a stopped set holds its counters until another set of its thread needs any. */
#include "perf_event/counting.h"

#include <sched.h>

static counting_t *listed;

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

void keep_enabled_add(counting_t *counting) {
    if (counting->is_listed) return;
    if (!lock()) {
        counting->stays_enabled = false;
        return;
    }
    counting->next_listed = listed;
    if (listed) listed->listed_link = &counting->next_listed;
    counting->listed_link = &listed;
    listed = counting;
    counting->is_listed = true;
    unlock();
}

void keep_enabled_remove(counting_t *counting) {
    if (!counting->is_listed) return;
    bool locked = lock();
    *counting->listed_link = counting->next_listed;
    if (counting->next_listed) counting->next_listed->listed_link = counting->listed_link;
    counting->is_listed = false;
    if (locked) unlock();
}

void keep_enabled_disable_stopped(void) {
    if (!lock()) return;
    for (counting_t *other = listed; other; other = other->next_listed)
        if (other->opener == thread_pointer() && !is_on(&other->started) && is_on(&other->enabled))
            disable(other);
    unlock();
}

void keep_enabled_after_fork(const papi_host_t *host) {
    (void)host;
    listed = NULL;
    unlock();
}
