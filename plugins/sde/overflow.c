#include "sde/overflow.h"

#include "sde/sets.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static long long period_at(const papi_set_t *set, size_t position) {
    return set->overflow_periods ? (long long)set->overflow_periods[position] : 0;
}

static long long total_at(const papi_set_t *set, size_t position) {
    uint64_t bits = 0;
    sde->read(counter_of(set->events[position]),
              &(struct sde_request){.view = view_of(set->events[position])}, &bits);
    return (long long)bits;
}

int overflow_open(papi_set_t *set) {
    struct state *state = set->state;
    if (!set->overflow_periods) return PAPI_OK;
    for (size_t i = 0; i < set->count; i++)
        if (period_at(set, i) && set->events[i]->data_type != PAPI_DATATYPE_INT64)
            return set->host->fail(PAPI_ENOSUPP, "only a whole number can overflow");
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = set->overflow_signal,
                             .sigev_value.sival_ptr = state};
    event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    state->has_timer = timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &state->timer) == 0;
    return state->has_timer ? PAPI_OK : set->host->fail(PAPI_ESYS, "cannot make a timer: %m");
}

void overflow_close(papi_set_t *set) {
    struct state *state = set->state;
    if (set->flags & PAPI_SET_FORKED) state->has_timer = false;
    overflow_stop(set);
    if (state->has_timer) timer_delete(state->timer);
}

static void set_timer(const struct state *state, long nanoseconds) {
    struct timespec period = {.tv_nsec = nanoseconds};
    if (state->has_timer)
        timer_settime(state->timer, 0, &(struct itimerspec){period, period}, NULL);
}

void overflow_start(papi_set_t *set) {
    struct state *state = set->state;
    for (size_t i = 0; i < set->count; i++) {
        if (!period_at(set, i)) continue;
        struct sde_counter *counter = counter_of(set->events[i]);
        struct sde_watch watch = {period_at(set, i), (int)syscall(SYS_gettid),
                                  set->overflow_signal};
        /* If another set watches the counter, this one looks at it like any other. */
        state->thresholds[i].is_watched =
            sde->shape(counter).form == SDE_CREATED && sde->watch(counter, &watch);
        state->thresholds[i].next = total_at(set, i) + watch.period;
        if (!state->thresholds[i].is_watched) set_timer(state, 1000000);
    }
}

void overflow_stop(papi_set_t *set) {
    struct state *state = set->state;
    set_timer(state, 0);
    for (size_t i = 0; i < set->count; i++) {
        if (state->thresholds[i].is_watched) sde->watch(counter_of(set->events[i]), NULL);
        state->thresholds[i].is_watched = false;
    }
}

int overflow_on_signal(papi_set_t *set, const void *info) {
    struct state *state = set->state;
    const siginfo_t *signal = info;
    bool is_timer = signal->si_code == SI_TIMER && signal->si_value.sival_ptr == state;
    for (size_t turn = 0; turn < set->count; turn++) {
        size_t i = (state->last_due + 1 + turn) % set->count;
        struct threshold *threshold = &state->thresholds[i];
        if (threshold->is_watched && signal->si_code == SI_QUEUE &&
            signal->si_value.sival_ptr == counter_of(set->events[i]))
            return (int)i;
        if (!is_timer || threshold->is_watched || !period_at(set, i)) continue;
        long long beyond = total_at(set, i) - threshold->next;
        if (beyond < 0) continue;
        threshold->next += beyond - beyond % period_at(set, i) + period_at(set, i);
        return (int)(state->last_due = i);
    }
    return is_timer ? PAPI_SIGNAL_DROPPED : -1;
}
