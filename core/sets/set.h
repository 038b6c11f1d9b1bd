/* An event set. Its members are the events that the user added. Its counters are the distinct
 * native events that those are computed from, and are what the plugin sees. */
#ifndef CORE_SETS_SET_H
#define CORE_SETS_SET_H

#include "events/event.h"

#include <pthread.h>

enum { MAX_SET_EVENTS = 512 };

struct member {
    const struct event *event;
    /* What a stopped set shows: the value at its stop, and the share of the time counted. */
    long long held;
    double share;
    struct watch *watch; /* NULL unless it overflows */
};

struct counter {
    uint64_t enabled_baseline, running_baseline;
    _Atomic uint64_t unwrapped; /* the highest total seen of a counter that wraps */
};

struct set_options {
    int domain, granularity;
    int thread; /* or 0 */
    int cpu;    /* or -1 */
    bool inherit, multiplex, from_exec;
};

/* Of a plain set: it runs, or it has not changed since PAPI_stop's direct path. */
enum direct_state { DIRECT_RUNNING, DIRECT_STOPPED };

struct set {
    /* direct_key(handle) plus a direct_state, or 0 if calls must take the general path. First,
     * since an atomic load takes no offset on every architecture. */
    _Atomic uintptr_t direct_key;
    papi_set_t plugin;
    long long *baseline; /* each counter's total at the last start or reset */
    long long *scratch;  /* a value for each counter, for PAPI_accum */
    int handle;
    _Atomic bool running;

    /* The rest of this group holds only while it is open. A set that is not open, such as after a
     * removal or a fork, is opened by its next start. */
    bool is_open;
    bool has_shortcut; /* read_since may serve in place of read */
    bool is_plain;     /* and each member is just the counter at its position */
    bool in_plugin;    /* the plugin is opening, extending or closing it */
    _Atomic(struct thread *) opener;
    atomic_int visitors; /* other threads that are reading it */

    /* When a running set was stopped by a thread's end or a fork: its next PAPI_stop succeeds, or,
     * if its counts are gone, the reason that reads give until it is reset or started. */
    bool stop_is_due;
    const char *loss;

    struct component *component;
    struct set_options options;
    struct watches *watches; /* NULL unless a member overflows */

    /* The arrays share one allocation, and one capacity. */
    size_t member_count, counter_count, leaf_count, capacity;
    struct member *members;
    struct counter *counters;
    const papi_event_t **counted;
    uint16_t *leaves; /* the counter behind each term of each member, depth first */

    struct thread *creator; /* NULL once that thread has ended */
    struct set *next, **link;
};

/* Differs for each handle and each thread, so that one comparison checks both. */
static inline uintptr_t direct_key(int handle) {
#if defined(__aarch64__) || defined(__clang__) || __GNUC__ >= 11
    uintptr_t thread = (uintptr_t)__builtin_thread_pointer();
#else
    uintptr_t thread = (uintptr_t)pthread_self();
#endif
    return thread ^ (uintptr_t)handle << (sizeof(uintptr_t) - sizeof handle) * CHAR_BIT;
}

static inline void set_open_direct_path(struct set *set, enum direct_state state) {
    atomic_store_explicit(&set->direct_key, direct_key(set->handle) + state, memory_order_relaxed);
}

static inline void set_close_direct_path(struct set *set) {
    atomic_store_explicit(&set->direct_key, 0, memory_order_relaxed);
}

static inline const struct event *counted_event(const struct set *set, size_t position) {
    return (const struct event *)set->counted[position];
}

#endif
