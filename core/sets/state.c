#include "sets/state.h"

#include "base/lock.h"

#include <sched.h>

static THREAD_LOCAL const struct set *visited;

struct visit set_begin_visit(struct set *set) {
    struct visit visit = {!(set_is_running(set) && set_was_opened_here(set)), 0, visited};
    if (!visit.counted) return visit;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &visit.cancel_state);
    visited = set;
    set->visitors++;
    return visit;
}

void set_end_visit(struct set *set, struct visit visit) {
    if (!visit.counted) return;
    set->visitors--;
    visited = visit.outer;
    pthread_setcancelstate(visit.cancel_state, NULL);
}

bool set_is_visited_here(const struct set *set) { return visited == set; }

void set_await_visitors(const struct set *set) {
    while (set->visitors > (visited == set)) sched_yield();
}

bool set_claim_stop(struct set *set) {
    for (;; sched_yield()) {
        enum set_state found = SET_RUNNING;
        if (atomic_compare_exchange_strong(&set->state, &found, SET_STOPPING)) return true;
        if (found != SET_STOPPING) return false;
    }
}

void set_lose(struct set *set, const char *reason) {
    set_close_direct_path(set);
    set->loss = reason;
    set->state = SET_FAILED;
}

void set_await_close(const struct set *set) {
    while (set->state == SET_CHANGING && !set_was_opened_here(set)) {
        lock_release();
        sched_yield();
        lock_acquire();
    }
}
