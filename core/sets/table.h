/* Handles, and the life of the sets behind them. Only the lookups work without the library's lock.
 * Handles count up and are not given out again, so that a stale one is an error and never another
 * set's numbers. */
#ifndef CORE_SETS_TABLE_H
#define CORE_SETS_TABLE_H

#include "sets/set.h"

enum { MAX_SETS = 1 << 15 };

/* It never moves, since signal handlers read it. */
extern __attribute__((visibility("hidden"))) _Atomic(struct set *) set_table[MAX_SETS];

/* The only set that could have this handle, or NULL. */
static inline struct set *set_in_slot(int handle) {
    return atomic_load_explicit(&set_table[handle & (MAX_SETS - 1)], memory_order_relaxed);
}

int set_find(int handle, struct set **set);
/* Takes the library's lock and finds a set that is not running. On success, end with library_leave.
 */
int set_begin_edit(int handle, struct set **set);

int set_create(struct set **set);
void set_destroy(struct set *set);

/* Spares the running ones, which may be those behind a region or a rate. */
void sets_destroy_idle_of(const struct thread *thread);
void sets_destroy_all(void);
/* Closes what an ending thread had open. The sets stay, for other threads to read and reuse. */
void sets_outlive_thread(const struct thread *thread);
/* In a forked child. The first frees nothing, and keeps a stop from reaching the parent. */
void sets_after_fork(void);
void sets_close_inherited(void);

#endif
