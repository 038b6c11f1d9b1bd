/* A thread that calls a function at intervals, and takes none of the application's signals. */
#ifndef SDK_FILES_TICKER_H
#define SDK_FILES_TICKER_H

#include <pthread.h>
#include <stdbool.h>

struct ticker {
    void (*tick)(void *context);
    void *context;
    double seconds;
    /* The rest starts as 0. */
    bool running;
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t stopping;
};

/* Returns 0 or an errno value. */
int papi_files__start_ticker(struct ticker *ticker);
/* Waits for the thread's end, if there is one. */
void papi_files__stop_ticker(struct ticker *ticker);

#endif
