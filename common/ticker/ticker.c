/* Nobody waits for the thread to start or end. Its callers hold the library's lock, and a profiler
 * that wraps pthread_create calls the library at both of those moments. */
#include "common/ticker/ticker.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* One for each process, and never freed: a forked child has neither its parent's thread nor its
 * tickers, and may have inherited the mutex locked. */
struct ticking {
    pid_t process;
    struct ticking *parents;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    struct ticker *first;
    double seconds; /* the shortest interval since the thread began */
    bool has_thread, is_ending;
};

static struct ticking *_Atomic latest;

static bool is_own(const struct ticking *ticking) {
    return ticking && ticking->process == getpid();
}

/* Returns NULL if memory is out. */
static struct ticking *own_ticking(void) {
    struct ticking *known = latest;
    if (is_own(known)) return known;
    struct ticking *fresh = malloc(sizeof *fresh);
    if (!fresh) return NULL;
    *fresh = (struct ticking){getpid(), known, .mutex = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&fresh->wake, &monotonic);
    if (atomic_compare_exchange_strong(&latest, &known, fresh)) return fresh;
    free(fresh);
    return known;
}

static struct timespec from_now(double seconds) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    long long nanoseconds = time.tv_nsec + (long long)(seconds * 1e9);
    return (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

static void *run(void *context) {
    struct ticking *ticking = context;
    pthread_mutex_lock(&ticking->mutex);
    do {
        struct timespec due = from_now(ticking->seconds);
        if (!ticking->is_ending) pthread_cond_timedwait(&ticking->wake, &ticking->mutex, &due);
        for (struct ticker *ticker = ticking->first; ticker; ticker = ticker->next)
            if (ticker->running) ticker->tick(ticker->context);
    } while (ticking->first);
    ticking->has_thread = false;
    pthread_mutex_unlock(&ticking->mutex);
    return NULL;
}

int papi_ticker_start_thread(void *(*routine)(void *), void *context) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, routine, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!error) pthread_detach(thread);
    return error;
}

int papi_ticker_add(struct ticker *ticker) {
    if (ticker->ticking) return 0;
    struct ticking *ticking = own_ticking();
    if (!ticking) return ENOMEM;
    pthread_mutex_lock(&ticking->mutex);
    if (!ticking->has_thread || ticker->seconds < ticking->seconds) {
        ticking->seconds = ticker->seconds;
        pthread_cond_signal(&ticking->wake);
    }
    ticking->is_ending = false;
    int error = ticking->has_thread ? 0 : papi_ticker_start_thread(run, ticking);
    if (!error) {
        ticking->has_thread = true;
        ticker->ticking = ticking;
        ticker->next = ticking->first;
        ticking->first = ticker;
    }
    pthread_mutex_unlock(&ticking->mutex);
    return error;
}

void papi_ticker_remove(struct ticker *ticker) {
    struct ticking *ticking = ticker->ticking;
    if (!is_own(ticking)) return;
    pthread_mutex_lock(&ticking->mutex);
    struct ticker **link = &ticking->first;
    while (*link != ticker) link = &(*link)->next;
    *link = ticker->next;
    ticker->ticking = NULL;
    pthread_mutex_unlock(&ticking->mutex);
}

void papi_ticker_await(const struct ticker *ticker) {
    struct ticking *ticking = ticker->ticking;
    if (!is_own(ticking)) return;
    pthread_mutex_lock(&ticking->mutex);
    pthread_mutex_unlock(&ticking->mutex);
}

void papi_ticker_end_thread(void) {
    struct ticking *ticking = latest;
    if (!is_own(ticking)) return;
    pthread_mutex_lock(&ticking->mutex);
    ticking->is_ending = !ticking->first;
    pthread_cond_signal(&ticking->wake);
    pthread_mutex_unlock(&ticking->mutex);
}
