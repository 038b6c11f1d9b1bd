/* Whether the library is initialised. api/library.c has the order in which that comes about. */
#ifndef CORE_BASE_LIBRARY_STATE_H
#define CORE_BASE_LIBRARY_STATE_H

#include <papillon.h>
#include <stdbool.h>

/* True between PAPI_library_init and PAPI_shutdown. The second records a failure otherwise. */
bool library_is_initialized(void);
int library_require_init(void);

/* The same, and on success the caller holds the library's lock until library_leave, which passes
 * `result` on. Shutdown cannot overlap what lies between. */
int library_enter(void);
int library_leave(int result);

/* The PAPI_*_LEVEL_INITED bits of PAPI_is_initialized. */
void library_add_level(int level);
void library_clear_levels(void);

/* Changes what papillon_generation returns. */
void library_begin_generation(void);

/* In between, nobody else holds sets with papillon_hold_sets. Begin without the library's lock. */
void library_begin_shutdown(void);
void library_end_shutdown(void);
/* In a forked child. */
void library_forget_other_threads(void);

#endif
