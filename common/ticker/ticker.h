/* Calls functions at intervals, on one thread that takes none of the application's signals. */
#ifndef COMMON_TICKER_TICKER_H
#define COMMON_TICKER_TICKER_H

#include <stdatomic.h>
#include <stdbool.h>

struct ticker {
    void (*tick)(void *context);
    void *context;
    /* It ticks at least this often. */
    double seconds;
    /* It ticks only while this is set. A signal handler may change it. */
    atomic_bool running;
    /* The rest starts as 0. */
    struct ticking *ticking;
    struct ticker *next;
};

/* Returns 0 or an errno value. */
int papi_ticker_add(struct ticker *ticker);
/* Both wait for a tick that is under way, and do nothing for a ticker that was not added in
 * this process. */
void papi_ticker_remove(struct ticker *ticker);
void papi_ticker_await(const struct ticker *ticker);

/* With no ticker left, has the thread end now and not after its interval. */
void papi_ticker_end_thread(void);

/* Starts any other thread of ours: detached, and with all signals blocked. Returns as the first. */
int papi_ticker_start_thread(void *(*routine)(void *), void *context);

#endif
