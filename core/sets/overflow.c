#include "sets/overflow.h"

#include "base/error.h"
#include "base/library_state.h"
#include "definitions/formula.h"
#include "sets/arithmetic.h"
#include "sets/binding.h"
#include "sets/members.h"
#include "sets/overflow_signal.h"
#include "sets/table.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

atomic_int polling_nanoseconds = 1000000;

/* ---- Opening and running ---- */

static int fill_periods(const struct set *set, uint64_t *periods) {
    const struct leaf *leaves = set->leaves;
    for (const struct member *at = set->members; at < set->members + set->member_count; at++) {
        for (size_t i = 0; at->watch && !at->watch->polled && i < at->event->leaf_count; i++) {
            if (periods[leaves[i].native])
                return failure(PAPI_ECNFLCT,
                               "%s shares its counter with another event that "
                               "overflows; give one of them PAPI_OVERFLOW_FORCE_SW",
                               at->event->name);
            periods[leaves[i].native] = (uint64_t)at->watch->threshold;
        }
        leaves += at->event->leaf_count;
    }
    return PAPI_OK;
}

static int create_timer(struct set *set) {
    struct sigevent request = {.sigev_notify = SIGEV_THREAD_ID,
                               .sigev_signo = overflow_signal(),
                               .sigev_value.sival_int = set->handle};
    request._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    set->watches->has_timer =
        timer_create(CLOCK_THREAD_CPUTIME_ID, &request, &set->watches->timer) == 0;
    if (set->watches->has_timer) return PAPI_OK;
    return failure(PAPI_ESYS, "cannot create the timer for software overflow: %s", strerror(errno));
}

int watches_attach(struct set *set) {
    if (set->options.cpu >= 0 ||
        (set->options.thread && set->options.thread != syscall(SYS_gettid)))
        return failure(
            PAPI_EINVAL,
            "an event set that is attached to another thread or to a CPU cannot overflow");
    struct watches *watches = set->watches;
    size_t polled = 0;
    for (size_t i = 0; i < set->member_count; i++)
        polled += set->members[i].watch && set->members[i].watch->polled;
    free(watches->periods);
    watches->periods = NULL;
    int result = dispatch_install();
    if (result == PAPI_OK && polled < watches->count) {
        watches->periods = calloc(set->native_count, sizeof *watches->periods);
        result = watches->periods ? fill_periods(set, watches->periods) : fail_no_memory();
    }
    if (result == PAPI_OK && polled > 0) result = create_timer(set);
    if (result != PAPI_OK) return result;
    set->plugin.overflow_periods = watches->periods;
    set->plugin.overflow_signal = overflow_signal();
    watches->next = set->opener->watched_sets;
    set->opener->watched_sets = set;
    return PAPI_OK;
}

void watches_detach(struct set *set) {
    struct watches *watches = set->watches;
    struct thread *thread = set->opener;
    bool inherited = set->plugin.flags & PAPI_SET_FORKED;
    watches->active = false;
    _Atomic(struct set *) *link = &thread->watched_sets;
    while (*link != set) link = &(*link)->watches->next;
    *link = watches->next;
    while (!inherited && thread != this_thread && thread->dispatching > 0) sched_yield();
    if (watches->has_timer && !inherited) timer_delete(watches->timer);
    watches->has_timer = false;
}

static void set_timer(const struct watches *watches, long nanoseconds) {
    struct timespec interval = {nanoseconds / 1000000000, nanoseconds % 1000000000};
    timer_settime(watches->timer, 0, &(struct itimerspec){interval, interval}, NULL);
}

int watches_start(struct set *set) {
    if (set->watches->has_timer) {
        long long totals[set->member_count];
        int result = set_member_totals(set, totals);
        if (result != PAPI_OK) return result;
        for (size_t i = 0; i < set->member_count; i++) {
            struct watch *watch = set->members[i].watch;
            if (watch) watch->due = totals[i] + watch->threshold;
        }
        set_timer(set->watches, polling_nanoseconds);
    }
    set->watches->active = true;
    return PAPI_OK;
}

void watches_stop(struct set *set) {
    set->watches->active = false;
    if (set->watches->has_timer) set_timer(set->watches, 0);
}

/* ---- Adding and removing ---- */

int watches_state(const struct set *set) {
    int state = set->watches ? PAPI_OVERFLOWING : 0;
    for (size_t i = 0; set->watches && i < set->member_count; i++)
        if (set->members[i].watch && set->members[i].watch->profile) state |= PAPI_PROFILING;
    return state;
}

static void free_watch(struct watch *watch) {
    if (watch) free(watch->profile);
    free(watch);
}

/* Returns the watch that the member had. A set keeps `watches` even when it has none left. */
static struct watch *swap_watch(struct set *set, size_t position, struct watch *watch) {
    struct watch *old = set->members[position].watch;
    set->members[position].watch = watch;
    set->watches->count += (size_t)(watch != NULL) - (size_t)(old != NULL);
    return old;
}

static void drop_idle_watches(struct set *set) {
    if (set->watches->count > 0) return;
    free(set->watches->periods);
    free(set->watches);
    set->watches = NULL;
}

void watch_remove(struct set *set, size_t position) {
    if (!set->watches) return;
    free_watch(swap_watch(set, position, NULL));
    drop_idle_watches(set);
}

/* Signals from the terms of a sum add up to the right rate; no others do. */
static bool is_sum_of_natives(const struct event *event) {
    for (size_t i = 0; i < event->term_count; i++)
        if (!is_sum_of_natives(event->terms[i])) return false;
    return !event->formula || formula_is_sum(event->formula);
}

static int check_watchable(const struct set *set, size_t position, bool polled) {
    const struct event *event = set->members[position].event;
    if (event->spec.kind != PAPI_KIND_COUNTER || event->spec.data_type == PAPI_DATATYPE_FP64)
        return failure(PAPI_EINVAL, "%s is no count, so it cannot overflow", event->name);
    if (component_may_block_in_read(set->component))
        return failure(PAPI_ECMP,
                       "%s cannot overflow, since the %s component may wait while it reads",
                       event->name, set->component->host.name);
    if (!polled && !is_sum_of_natives(event))
        return failure(PAPI_EINVAL,
                       "%s is computed from its counters, so it overflows only with "
                       "PAPI_OVERFLOW_FORCE_SW",
                       event->name);
    if (position > MAX_WATCHED_POSITION)
        return failure(PAPI_ECOUNT, "only a set's first %d events can overflow",
                       MAX_WATCHED_POSITION + 1);
    return PAPI_OK;
}

static int add_watch(struct set *set, size_t position, struct watch *wanted) {
    wanted->polled |= !(set->component->capabilities.flags & PAPI_CAN_OVERFLOW);
    int result = check_watchable(set, position, wanted->polled);
    if (result != PAPI_OK) return result;
    set_close(set);
    struct watch *watch = malloc(sizeof *watch);
    if (watch && !set->watches) set->watches = calloc(1, sizeof *set->watches);
    if (!watch || !set->watches) {
        free(watch);
        return fail_no_memory();
    }
    *watch = *wanted;
    wanted->profile = NULL;
    struct watch *spare = swap_watch(set, position, watch);
    result = set_open(set);
    if (result != PAPI_OK) spare = swap_watch(set, position, spare);
    free_watch(spare);
    drop_idle_watches(set);
    return result;
}

static int change_watch(struct set *set, int code, struct watch *wanted) {
    size_t position;
    if (wanted->profile && set->member_count == 0)
        return failure(PAPI_ENOEVNT, "the event set is empty; add the event before profiling it");
    int result = set_require_component(set);
    if (result == PAPI_OK) result = set_position_of(set, code, &position);
    if (result != PAPI_OK) return result;
    if (wanted->threshold < 0) return failure(PAPI_EINVAL, "the threshold must not be negative");
    if (wanted->threshold > 0 && !wanted->handler && !wanted->profile) return fail_null("handler");
    if (wanted->threshold > 0) return add_watch(set, position, wanted);
    if (!set->members[position].watch)
        return failure(PAPI_EINVAL,
                       "that event does not overflow, so there is nothing to switch off");
    set_close(set);
    watch_remove(set, position);
    return PAPI_OK;
}

int watch_event(int handle, int code, struct watch watch) {
    struct set *set;
    int result = set_begin_edit(handle, &set);
    if (result == PAPI_OK) result = library_leave(change_watch(set, code, &watch));
    free(watch.profile);
    return result;
}

int PAPI_overflow(int handle, int code, int threshold, int flags, PAPI_overflow_handler_t handler) {
    struct watch watch = {threshold, flags & PAPI_OVERFLOW_FORCE_SW, 0, handler, NULL};
    return watch_event(handle, code, watch);
}

int PAPI_get_overflow_event_index(int handle, long long vector, int *positions, int *count) {
    if (!positions || !count || *count < 1 || vector == 0)
        return failure(PAPI_EINVAL, "give a handler's vector, an array and the room in it");
    struct set *set;
    int result = set_find(handle, &set), found = 0;
    if (result != PAPI_OK) return result;
    if (set->member_count == 0) return failure(PAPI_EINVAL, "the event set is empty");
    for (size_t i = 0; i < set->member_count && i <= MAX_WATCHED_POSITION && found < *count; i++)
        if ((unsigned long long)vector >> i & 1) positions[found++] = (int)i;
    *count = found;
    return PAPI_OK;
}
