/* A lock that costs no atomic operation as long as only one thread has taken it. The second takes
 * that favour away for good, with a barrier that the kernel runs on every CPU of the process. */
#ifndef PLUGINS_SDE_LIBRARY_BIASED_LOCK_H
#define PLUGINS_SDE_LIBRARY_BIASED_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>

/* All zero at first. */
struct biased_lock {
    _Atomic(const void *) favoured;
    atomic_bool is_held_by_favoured, is_held;
};

extern _Thread_local char thread_mark
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

/* Both return the flag to give to biased_unlock. The first never becomes the favoured thread. */
atomic_bool *biased_lock_once(struct biased_lock *lock);
atomic_bool *biased_lock_slowly(struct biased_lock *lock);

static inline atomic_bool *biased_lock(struct biased_lock *lock) {
    if (atomic_load_explicit(&lock->favoured, memory_order_relaxed) == &thread_mark) {
        atomic_store_explicit(&lock->is_held_by_favoured, true, memory_order_relaxed);
        atomic_signal_fence(memory_order_seq_cst);
        if (atomic_load_explicit(&lock->favoured, memory_order_relaxed) == &thread_mark)
            return &lock->is_held_by_favoured;
        atomic_store_explicit(&lock->is_held_by_favoured, false, memory_order_release);
    }
    return biased_lock_slowly(lock);
}

static inline void biased_unlock(atomic_bool *flag) {
    atomic_store_explicit(flag, false, memory_order_release);
}

#endif
