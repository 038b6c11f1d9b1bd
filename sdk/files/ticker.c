#include "ticker.h"

#include <signal.h>
#include <time.h>

static struct timespec from_now(double seconds) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    long long nanoseconds = time.tv_nsec + (long long)(seconds * 1e9);
    return (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

static void *run(void *context) {
    struct ticker *ticker = context;
    pthread_mutex_lock(&ticker->mutex);
    while (ticker->running) {
        struct timespec due = from_now(ticker->seconds);
        pthread_cond_timedwait(&ticker->stopping, &ticker->mutex, &due);
        if (ticker->running) ticker->tick(ticker->context);
    }
    pthread_mutex_unlock(&ticker->mutex);
    return NULL;
}

int papi_files__start_ticker(struct ticker *ticker) {
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&ticker->stopping, &monotonic);
    pthread_mutex_init(&ticker->mutex, NULL);

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    ticker->running = true;
    int error = pthread_create(&ticker->thread, NULL, run, ticker);
    if (error) ticker->running = false;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

void papi_files__stop_ticker(struct ticker *ticker) {
    if (!ticker->running) return;
    pthread_mutex_lock(&ticker->mutex);
    ticker->running = false;
    pthread_cond_signal(&ticker->stopping);
    pthread_mutex_unlock(&ticker->mutex);
    pthread_join(ticker->thread, NULL);
    pthread_cond_destroy(&ticker->stopping);
    pthread_mutex_destroy(&ticker->mutex);
}
