/* The state of the library as a whole. */
#ifndef CORE_LIBRARY_H
#define CORE_LIBRARY_H

#include <stdatomic.h>
#include <stdbool.h>

/* PAPI_OK between PAPI_library_init and PAPI_shutdown, and a failure otherwise. */
int library_require_init(void);

/* The same, and on success the caller holds the library's lock until library_leave, which passes
 * `result` on. Shutdown cannot overlap what lies between. */
int library_enter(void);
int library_leave(int result);

/* Changes at each shutdown and in a forked child; never 0. */
static inline unsigned library_generation(void) {
    extern __attribute__((visibility("hidden"))) atomic_uint current_generation;
    return atomic_load_explicit(&current_generation, memory_order_relaxed);
}

/* For PAPI_is_initialized. */
void library_note_high_level(void);
void library_note_thread_level(void);

#endif
