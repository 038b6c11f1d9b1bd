/* Read, reset and accum, which neither lock nor allocate. Like start and stop, each first tries the
 * direct path, which is for the thread that started a set of counts or of weighted sums of them.
 * The general path does the same for any set, from any thread. */
#ifndef CORE_SETS_READING_H
#define CORE_SETS_READING_H

#include "sets/table.h"

/* Keeps a general path's frame and saved registers off the direct path. */
#define GENERAL static __attribute__((noinline))

static inline uintptr_t direct_key_of(const struct set *set) {
    return atomic_load_explicit(&set->direct_key, memory_order_relaxed);
}

/* A set that this thread started and that is in that state, or NULL. */
static inline struct set *direct_set(int handle, enum direct_state state) {
    struct set *set = set_in_slot(handle);
    bool matches = set && direct_key_of(set) == direct_key(handle) + state;
    return __builtin_expect(matches, 1) ? set : NULL;
}

int set_find_with_events(int handle, struct set **set);
/* PAPI_read's general path, and with `shares` papillon_read_shares. */
int set_read_any(int handle, long long *values, double *shares);
/* For when set_evaluate returns false. */
int set_fail_not_counted(const struct set *set);
/* Fails in an overflow handler if the set's plugin may block. */
int set_refuse_in_handler(const struct set *set);
int set_take_baseline(struct set *set);
void set_clear_held(struct set *set);

#endif
