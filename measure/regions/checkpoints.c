#include "measure/regions/checkpoints.h"

#include "common/ticker/ticker.h"
#include "measure/problems.h"
#include "measure/process_state.h"
#include "measure/regions/choices.h"
#include "measure/regions/saving.h"

#include <pthread.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { SECOND = 1000000000 };

static struct state {
    pthread_mutex_t lock;
    pthread_cond_t wake;
    size_t live_threads;
    bool is_running;
} state;

__attribute__((constructor(101))) static void renew_state(void) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    state = (struct state){.lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_cond_init(&state.wake, &attributes);
}

static void wait_until(long long nanoseconds) {
    struct timespec until = {nanoseconds / SECOND, nanoseconds % SECOND};
    pthread_cond_timedwait(&state.wake, &state.lock, &until);
}

static bool main_goes_on(void) {
    struct process_state process = process_state(getpid());
    return process.exists && !process.main_has_ended;
}

/* Once the threads with regions have ended, one more checkpoint is due. But if the main thread has
 * ended too, this one may be all that keeps the process alive, and must not wait for that. */
static void await_checkpoint(long long due) {
    enum { LOOK_AGAIN = SECOND / 10 };
    for (long long now; (now = PAPI_get_real_nsec()) < due;) {
        if (state.live_threads == 0 && !main_goes_on()) return;
        wait_until(state.live_threads > 0 ? due : MIN(due, now + LOOK_AGAIN));
    }
}

static void *run(void *unused) {
    long long period = (long long)(choices.checkpoint_seconds * SECOND);
    long long due = PAPI_get_real_nsec() + period;
    pthread_mutex_lock(&state.lock);
    for (bool is_last = false; !is_last;) {
        await_checkpoint(due);
        is_last = state.live_threads == 0;
        state.is_running = !is_last;
        pthread_mutex_unlock(&state.lock);
        long long began = PAPI_get_real_nsec();
        saving_checkpoint();
        /* However long the report, writing it takes no more than half of a CPU. */
        due = began + MAX(period, 2 * (PAPI_get_real_nsec() - began));
        pthread_mutex_lock(&state.lock);
    }
    pthread_mutex_unlock(&state.lock);
    return unused;
}

void checkpoints_add_thread(void) {
    pthread_mutex_lock(&state.lock);
    state.live_threads++;
    bool starts = !state.is_running && choices.checkpoint_seconds > 0;
    state.is_running = true;
    pthread_mutex_unlock(&state.lock);
    int error = starts ? papi_ticker_start_thread(run, NULL) : 0;
    if (error)
        problem("cannot start a thread for checkpoints, so a killed process leaves no report: %s",
                strerror(error));
}

void checkpoints_remove_thread(void) {
    pthread_mutex_lock(&state.lock);
    if (--state.live_threads == 0) pthread_cond_signal(&state.wake);
    pthread_mutex_unlock(&state.lock);
}

void checkpoints_after_fork(void) { renew_state(); }
