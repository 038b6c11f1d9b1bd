/* A sequence lock: one thread changes some data, and others find out whether they have copied it
 * in the middle of a change. Nobody waits, so a reader may be a signal handler. */
#ifndef MEASURE_VERSION_H
#define MEASURE_VERSION_H

#include <stdatomic.h>
#include <stdbool.h>

static inline void version_step(atomic_uint *version, memory_order order) {
    atomic_store_explicit(version, atomic_load_explicit(version, memory_order_relaxed) + 1, order);
}

/* ThreadSanitizer has no fences. */
#ifdef __SANITIZE_THREAD__
#define VERSION_FENCE(order) atomic_signal_fence(order)
#else
#define VERSION_FENCE(order) atomic_thread_fence(order)
#endif

static inline void version_begin_change(atomic_uint *version) {
    version_step(version, memory_order_relaxed);
    VERSION_FENCE(memory_order_release);
}

static inline void version_end_change(atomic_uint *version) {
    version_step(version, memory_order_release);
}

static inline unsigned version_before_reading(const atomic_uint *version) {
    return atomic_load_explicit(version, memory_order_acquire);
}

static inline bool version_is_unchanged(const atomic_uint *version, unsigned before) {
    VERSION_FENCE(memory_order_acquire);
    return before % 2 == 0 && atomic_load_explicit(version, memory_order_relaxed) == before;
}

#endif
