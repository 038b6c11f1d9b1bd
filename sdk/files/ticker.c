/* Nobody waits for the thread to start or end. Its callers hold the library's lock, and a profiler
 * that wraps pthread_create calls the library at both of those moments. */
#include "ticker.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

static struct ticking {
    pthread_mutex_t mutex;
    pthread_cond_t ending;
    struct ticker *first;
    double seconds;
    bool has_thread, is_ending;
} ticking;

/* A forked child has neither the thread nor its parent's tickers, and starts afresh. */
static void lock(void) {
    static _Atomic pid_t owner; /* negative while `ticking` is being set up */
    for (pid_t self = getpid(), seen; (seen = owner) != self; sched_yield()) {
        if (seen == -self || !atomic_compare_exchange_strong(&owner, &seen, -self)) continue;
        ticking = (struct ticking){.mutex = PTHREAD_MUTEX_INITIALIZER};
        pthread_condattr_t monotonic;
        pthread_condattr_init(&monotonic);
        pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
        pthread_cond_init(&ticking.ending, &monotonic);
        owner = self;
    }
    pthread_mutex_lock(&ticking.mutex);
}

static void unlock(void) { pthread_mutex_unlock(&ticking.mutex); }

static struct timespec from_now(double seconds) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    long long nanoseconds = time.tv_nsec + (long long)(seconds * 1e9);
    return (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

static void *run(void *unused) {
    lock();
    do {
        struct timespec due = from_now(ticking.seconds);
        if (!ticking.is_ending) pthread_cond_timedwait(&ticking.ending, &ticking.mutex, &due);
        for (struct ticker *ticker = ticking.first; ticker; ticker = ticker->next)
            if (ticker->running) ticker->tick(ticker->context);
    } while (ticking.first);
    ticking.has_thread = false;
    unlock();
    return unused;
}

static int start_thread(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, run, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!error) pthread_detach(thread);
    return error;
}

int papi_files__add_ticker(struct ticker *ticker, double seconds) {
    if (ticker->is_added) return 0;
    lock();
    ticking.seconds = seconds;
    ticking.is_ending = false;
    int error = ticking.has_thread ? 0 : start_thread();
    if (!error) {
        ticking.has_thread = ticker->is_added = true;
        ticker->next = ticking.first;
        ticking.first = ticker;
    }
    unlock();
    return error;
}

void papi_files__remove_ticker(struct ticker *ticker) {
    if (!ticker->is_added) return;
    lock();
    struct ticker **link = &ticking.first;
    while (*link && *link != ticker) link = &(*link)->next;
    if (*link) *link = ticker->next;
    ticker->is_added = false;
    unlock();
}

void papi_files__await_tick(const struct ticker *ticker) {
    if (!ticker->is_added) return;
    lock();
    unlock();
}

void papi_files__end_ticking(void) {
    lock();
    ticking.is_ending = !ticking.first;
    pthread_cond_signal(&ticking.ending);
    unlock();
}
