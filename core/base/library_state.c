#include "base/library_state.h"

#include "base/error.h"
#include "base/lock.h"

#include <stdatomic.h>

static atomic_uint generation = 1;
static atomic_int levels = PAPI_NOT_INITED;

unsigned papillon_generation(void) {
    return atomic_load_explicit(&generation, memory_order_relaxed);
}
void library_begin_generation(void) { generation++; }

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
