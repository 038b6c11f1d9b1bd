#include "base/lock.h"

#include "base/thread_local.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

static pthread_mutex_t mutexes[LOCK_COUNT] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};

/* Raised before locking and lowered after unlocking, so that a fork from a signal handler never
 * waits for its own thread. */
static THREAD_LOCAL unsigned short depths[LOCK_COUNT];
/* A thread that was cancelled in a system call would never give the lock back. */
static THREAD_LOCAL int cancel_states[LOCK_COUNT];
static THREAD_LOCAL bool taken_for_fork[LOCK_COUNT];

void lock_acquire(enum lock lock) {
    bool outermost = depths[lock]++ == 0;
    atomic_signal_fence(memory_order_seq_cst);
    if (!outermost) return;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_states[lock]);
    pthread_mutex_lock(&mutexes[lock]);
}

void lock_release(enum lock lock) {
    if (depths[lock] == 1) {
        pthread_mutex_unlock(&mutexes[lock]);
        pthread_setcancelstate(cancel_states[lock], NULL);
    }
    atomic_signal_fence(memory_order_seq_cst);
    depths[lock]--;
}

void locks_before_fork(void) {
    /* Taking the first while holding only the second would reverse the order. */
    for (enum lock lock = 0; lock < LOCK_COUNT; lock++) {
        taken_for_fork[lock] = lock == LOCK_TABLES || depths[LOCK_TABLES] == 0;
        if (taken_for_fork[lock]) lock_acquire(lock);
    }
}

void locks_after_fork_in_parent(void) {
    for (enum lock lock = 0; lock < LOCK_COUNT; lock++)
        if (taken_for_fork[lock]) lock_release(lock);
}

void locks_after_fork_in_child(void) {
    locks_after_fork_in_parent();
    for (enum lock lock = 0; lock < LOCK_COUNT; lock++)
        if (depths[lock] == 0) pthread_mutex_init(&mutexes[lock], NULL);
}
