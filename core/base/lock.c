#include "base/lock.h"

#include "common/thread_local.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* Raised before locking and lowered after unlocking, so that a fork from a signal handler never
 * waits for its own thread. */
static THREAD_LOCAL unsigned depth;
/* A thread that was cancelled in a system call would never give the lock back, or resume. */
static THREAD_LOCAL int cancel_state;
/* Only a forked child sets this, while it has one thread. */
static void (*volatile put_off)(void);

/* The suspended calls. All threads' count changes first on the way out and last on the way back, so
 * that a fork from a signal handler in between leaves the child nobody to wait for. */
static atomic_int suspended[WAIT_KINDS];
static THREAD_LOCAL _Atomic unsigned char own_suspended[WAIT_KINDS];
static bool is_awaited;

/* Whoever waits for other threads may hold what they need, such as the loader's lock. */
enum { GATE_MILLISECONDS = 1000, LOADER_MILLISECONDS = 2000 };

static bool is_amid_call(void) { return own_suspended[FOR_DEVICE] || own_suspended[FOR_LOADER]; }

/* These waits are rare, and unlike a condition variable this needs no care in a forked child. */
static void let_others_in_for_a_millisecond(void) {
    pthread_mutex_unlock(&mutex);
    poll(NULL, 0, 1);
    pthread_mutex_lock(&mutex);
}

void lock_acquire(void) {
    bool outermost = depth++ == 0;
    atomic_signal_fence(memory_order_seq_cst);
    if (!outermost) return;
    bool is_new_call = !is_amid_call();
    if (is_new_call) pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&mutex);
    /* A stream of new calls would keep a shutdown waiting for ever. */
    for (int waited = 0; is_awaited && is_new_call && waited < GATE_MILLISECONDS; waited++)
        let_others_in_for_a_millisecond();
}

void lock_release(void) {
    if (depth == 1) {
        pthread_mutex_unlock(&mutex);
        if (!is_amid_call()) pthread_setcancelstate(cancel_state, NULL);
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

unsigned lock_depth(void) { return depth; }

unsigned lock_suspend(enum wait_kind kind) {
    unsigned held = depth;
    suspended[kind]++;
    own_suspended[kind]++;
    depth = 1;
    lock_release();
    return held;
}

void lock_resume(enum wait_kind kind, unsigned held) {
    lock_acquire();
    depth = held;
    own_suspended[kind]--;
    suspended[kind]--;
}

static bool others_wait(enum wait_kind kind) { return suspended[kind] > own_suspended[kind]; }

bool lock_await_suspended(void) {
    for (int waited = 0;
         others_wait(FOR_DEVICE) || (others_wait(FOR_LOADER) && waited++ < LOADER_MILLISECONDS);) {
        is_awaited = true;
        let_others_in_for_a_millisecond();
    }
    is_awaited = false;
    return !others_wait(FOR_LOADER);
}

/* The child would find a plugin half loaded. A signal handler's thread, at a greater depth, may not
 * own the mutex. */
void lock_acquire_for_fork(void) {
    lock_acquire();
    for (int waited = 0; depth == 1 && others_wait(FOR_LOADER) && waited < LOADER_MILLISECONDS;
         waited++)
        let_others_in_for_a_millisecond();
}

void lock_release_after(void (*work)(void)) {
    for (int kind = 0; kind < WAIT_KINDS; kind++) suspended[kind] = own_suspended[kind];
    is_awaited = false;
    put_off = work;
    lock_release();
}
