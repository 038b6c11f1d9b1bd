/* The library's one lock: for init and shutdown, components, events, edits of sets, and facts that
 * are found once. A thread may take it again while it holds it. Counting on an open set does not
 * need it. */
#ifndef CORE_BASE_LOCK_H
#define CORE_BASE_LOCK_H

#include <stdbool.h>

void lock_acquire(void);
void lock_release(void);
/* How many times the calling thread holds it. */
unsigned lock_depth(void);

/* Gives the lock up in the middle of a call, however often it is held, until lock_resume, which
 * takes the result. Other threads may then change anything, but not shut the library down.
 *
 * Every dlopen and dlsym goes between the two: the loader runs constructors under its own lock, and
 * they may call this library. */
enum wait_kind { FOR_DEVICE, FOR_LOADER, WAIT_KINDS };
unsigned lock_suspend(enum wait_kind kind);
void lock_resume(enum wait_kind kind, unsigned held);

/* Lets other threads' suspended calls finish. Returns false if one has waited two seconds for the
 * loader, whose lock the caller may hold. */
bool lock_await_suspended(void);

void lock_acquire_for_fork(void);
/* For a forked child: releases the lock, and runs `work` under it once the thread holds it no more.
 */
void lock_release_after(void (*work)(void));

#endif
