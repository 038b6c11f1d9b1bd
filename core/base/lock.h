/* The library's two locks. A thread may take one that it holds already, and takes them in this
 * order. Neither is needed to start, read, reset or stop a set. Both survive a fork. */
#ifndef CORE_BASE_LOCK_H
#define CORE_BASE_LOCK_H

enum lock {
    LOCK_CATALOG, /* the manifest, components and events; init and shutdown; facts cached once */
    LOCK_TABLES,  /* the tables of sets and of threads */
    LOCK_COUNT
};

void lock_acquire(enum lock lock);
void lock_release(enum lock lock);

/* For pthread_atfork. */
void locks_before_fork(void);
void locks_after_fork_in_parent(void);
void locks_after_fork_in_child(void);

#endif
