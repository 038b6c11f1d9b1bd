/* The library's one lock: for init and shutdown, components, events, edits of sets, and facts that
 * are found once. A thread may take it again while it holds it. Counting on an open set does not
 * need it. */
#ifndef CORE_BASE_LOCK_H
#define CORE_BASE_LOCK_H

void lock_acquire(void);
void lock_release(void);
/* For a forked child: releases the lock, and runs `work` under it once the thread holds it no more.
 */
void lock_release_after(void (*work)(void));

#endif
