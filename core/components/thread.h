/* What the library keeps for each thread that has used it. All of this needs the library's lock. */
#ifndef CORE_COMPONENTS_THREAD_H
#define CORE_COMPONENTS_THREAD_H

#include "common/thread_local.h"

#include <papi.h>
#include <stdatomic.h>
#include <stdbool.h>

/* It lasts until its thread ends, through any shutdown, so that this_thread never dangles. */
struct thread {
    struct thread *next, **link;
    bool registered;
    unsigned long id;
    void *specific[PAPI_NUM_TLS];
    void **plugin_slots; /* NULL, or one for each component */
    /* The open sets that signal this thread, and whether its handler is looking at them. */
    _Atomic(struct set *) watched_sets;
    atomic_int dispatching;
};

/* NULL until thread_register. */
extern THREAD_LOCAL struct thread *this_thread;

typedef void thread_fn(struct thread *thread);
typedef unsigned long thread_id_fn(void);

/* `on_end` runs for each thread that ends, before its record is freed. */
int threads_start(thread_fn *on_end);
/* Calls `release` for each thread, and unregisters it. */
void threads_stop(thread_fn *release);
/* Ends every thread but the caller. */
void threads_after_fork(void);

/* Sets this_thread. Fails before threads_start. */
int thread_register(void);
void thread_unregister(struct thread *thread);
struct thread *threads_first(void);

/* Labels the caller anew, and the threads that register from now on. */
void threads_set_id_function(thread_id_fn *function);
/* Needs no lock. */
thread_id_fn *threads_id_function(void);

#endif
