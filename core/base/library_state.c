#include "base/library_state.h"

#include "base/error.h"
#include "base/lock.h"
#include "common/thread_local.h"

#include <sched.h>
#include <stdatomic.h>

static atomic_uint generation = 1;
static atomic_int levels = PAPI_NOT_INITED;

unsigned papillon_generation(void) {
    return atomic_load_explicit(&generation, memory_order_relaxed);
}
void library_begin_generation(void) { generation++; }

static atomic_int holds, shutdowns;
static THREAD_LOCAL int own_holds;

int papillon_hold_sets(unsigned wanted) {
    holds++;
    own_holds++;
    if (shutdowns == 0 && generation == wanted) return 1;
    papillon_release_sets();
    return 0;
}

void papillon_release_sets(void) {
    if (own_holds == 0) return;
    own_holds--;
    holds--;
}

void library_begin_shutdown(void) {
    shutdowns++;
    while (holds > own_holds) sched_yield();
}

/* A fork from a signal handler may have come in between. */
void library_end_shutdown(void) {
    if (shutdowns > 0) shutdowns--;
}

void library_forget_other_threads(void) {
    holds = own_holds;
    shutdowns = 0;
}

int PAPI_is_initialized(void) { return levels; }
void library_add_level(int level) { levels |= level; }
void library_clear_levels(void) { levels = PAPI_NOT_INITED; }
void papillon_note_high_level(void) { library_add_level(PAPI_HIGH_LEVEL_INITED); }

bool library_is_initialized(void) { return levels & PAPI_LOW_LEVEL_INITED; }

int library_require_init(void) {
    if (library_is_initialized()) return PAPI_OK;
    return failure(PAPI_ENOINIT, "call PAPI_library_init(PAPI_VER_CURRENT) first");
}

int library_enter(void) {
    lock_acquire();
    int result = library_require_init();
    return result == PAPI_OK ? result : library_leave(result);
}

int library_leave(int result) {
    lock_release();
    return result;
}
