#include "base/lock.h"

#include "base/thread_local.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* Raised before locking and lowered after unlocking, so that a fork from a signal handler never
 * waits for its own thread. */
static THREAD_LOCAL unsigned depth;
/* A thread that was cancelled in a system call would never give the lock back. */
static THREAD_LOCAL int cancel_state;
/* Only a forked child sets this, while it has one thread. */
static void (*volatile put_off)(void);

void lock_acquire(void) {
    bool outermost = depth++ == 0;
    atomic_signal_fence(memory_order_seq_cst);
    if (!outermost) return;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&mutex);
}

void lock_release(void) {
    if (depth == 1) {
        pthread_mutex_unlock(&mutex);
        pthread_setcancelstate(cancel_state, NULL);
    }
    atomic_signal_fence(memory_order_seq_cst);
    depth--;
    atomic_signal_fence(memory_order_seq_cst);
    void (*work)(void) = put_off;
    if (!work || depth > 0) return;
    put_off = NULL;
    lock_acquire();
    work();
    lock_release();
}

void lock_release_after(void (*work)(void)) {
    put_off = work;
    lock_release();
}
