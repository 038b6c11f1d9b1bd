/* An event set. Its members are the events that the user added. Its natives are the distinct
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
    long long long_run_part; /* `held` less the value that the interval's own times give */
    struct watch *watch;     /* NULL unless it overflows */
    bool is_weighted_sum;    /* of its natives, with whole numbers as factors */
};

/* One term of a member, at the bottom of its formulas. */
struct leaf {
    int32_t weight; /* its factor, if the member is a weighted sum */
    uint16_t native;
    bool ends_member;
    bool is_member; /* the only leaf of its member, with a weight of 1 */
};

struct native_state {
    uint64_t enabled_baseline, running_baseline;
    uint64_t enabled_at_turn;    /* at the end of the last interval in which it was counted */
    double long_run_factor;      /* 1 over its long-run share, until the set's factors_expire */
    _Atomic uint64_t last_level; /* the latest of a gauge that was available */
    _Atomic uint64_t unwrapped;  /* the highest total seen of one that wraps */
};

struct set_options {
    int domain, granularity;
    int thread; /* or 0 */
    int cpu;    /* or -1 */
    bool inherit, multiplex, from_exec, together;
};

/* state.h says who may take a set from which state to which. */
enum set_state {
    SET_CLOSED,   /* the plugin knows nothing of it; its next edit or start opens it */
    SET_CHANGING, /* the plugin is opening, extending or closing it */
    SET_FAILED,   /* open, but not to be used: its next edit or start opens it again */
    SET_STOPPED,
    SET_RUNNING,
    SET_STOPPING /* one thread has won the right to stop it, and others may still read it */
};

/* How an open set is read on the thread that opened it. */
enum read_method {
    READ_SAMPLES,  /* by the plugin's `read` */
    READ_SHORTCUT, /* by its `read_since` */
    READ_DIRECT    /* likewise, and each member is just the native at its position */
};

/* What the direct path may do with a set. The first three are for a READ_DIRECT one. */
enum direct_state {
    DIRECT_RUNNING,     /* read, reset, accumulate and stop */
    DIRECT_STOPPED,     /* start: it has not changed since PAPI_stop's direct path */
    DIRECT_OVERFLOWING, /* read and reset: a handler may cut into any other call */
    DIRECT_SUMS,        /* read, reset and accumulate a READ_SHORTCUT set that has_only_sums */
    DIRECT_MULTIPLEXED  /* read and reset a multiplexed set that has_only_sums */
};

struct set {
    /* direct_key(handle) plus a direct_state, or 0 if calls must take the general path. First,
     * since an atomic load takes no offset on every architecture. */
    _Atomic uintptr_t direct_key;
    papi_set_t plugin;
    long long *baseline; /* each native's total at the last start or reset */
    long long *scratch;  /* a total for each native, for the direct path */
    int handle;
    _Atomic enum set_state state;

    /* This group holds only while it is open. */
    enum read_method read_method;
    bool has_interval_values;
    bool has_only_counts; /* its natives are integer counters that never wrap */
    bool has_only_sums;   /* likewise, they are few, and its members are weighted sums */
    _Atomic(struct thread *) opener;
    atomic_int visitors;     /* calls on it from other threads than the opener */
    uint64_t longest_miss;   /* the longest interval in which some native had no turn */
    uint64_t factors_expire; /* at this time enabled */

    /* What the last stop left, besides the members' values. */
    _Atomic(const char *) loss; /* why there are none, until the next reset or start; or NULL */
    bool lacks_counts;          /* some member was not counted enough for an estimate */
    _Atomic bool stop_is_due;   /* a thread's end or a fork stopped it, unknown to the program */

    struct component *component;
    struct set_options options;
    struct watches *watches;   /* NULL unless a member overflows */
    struct ancestry *ancestry; /* NULL unless it has been opened to inherit */

    /* The arrays share one allocation, and one capacity. */
    size_t member_count, native_count, leaf_count, capacity;
    struct member *members;
    struct native_state *native_states;
    const papi_event_t **natives;
    struct leaf *leaves; /* of each member in turn, depth first */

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

static inline const struct event *native_at(const struct set *set, size_t position) {
    return (const struct event *)set->natives[position];
}

#endif
