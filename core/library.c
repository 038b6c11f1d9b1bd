/* Start-up, shutdown and fork: the order in which the parts of the core come and go. */
#include "library.h"

#include "base/error.h"
#include "base/lock.h"
#include "components/component.h"
#include "discovery/component_info.h"
#include "events/defined.h"
#include "events/event.h"
#include "sets/table.h"
#include "threads/thread.h"
#include "threads/user_locks.h"

#include <pthread.h>

atomic_uint current_generation = 1;
static atomic_int levels = PAPI_NOT_INITED;

int PAPI_is_initialized(void) { return levels; }
void library_note_high_level(void) { levels |= PAPI_HIGH_LEVEL_INITED; }
void library_note_thread_level(void) { levels |= PAPI_THREAD_LEVEL_INITED; }

int library_require_init(void) {
    if (levels & PAPI_LOW_LEVEL_INITED) return PAPI_OK;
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

static void on_thread_end(struct thread *thread) {
    sets_outlive_thread(thread);
    components_free_thread_slots(thread);
}

static void take_down(void) {
    lock_acquire(); /* held twice, it is kept while a device's sets are closed */
    levels = PAPI_NOT_INITED;
    sets_destroy_all();
    threads_stop(components_free_thread_slots);
    defined_events_forget();
    events_forget();
    component_infos_expire();
    components_stop();
    lock_release();
}

static int bring_up(void) {
    int result = components_find();
    if (result == PAPI_OK) result = components_open_eager();
    if (levels & PAPI_LOW_LEVEL_INITED) return PAPI_OK; /* by another thread, meanwhile */
    if (result == PAPI_OK) result = components_start(INIT_BEFORE_THREADS);
    if (result == PAPI_OK) result = threads_start(on_thread_end);
    if (result == PAPI_OK) result = components_start(INIT_AFTER_THREADS);
    if (result == PAPI_OK) result = defined_events_read_environment();
    if (result != PAPI_OK) {
        if (lock_await_suspended() && !(levels & PAPI_LOW_LEVEL_INITED)) take_down();
        return result;
    }
    levels |= PAPI_LOW_LEVEL_INITED;
    component_infos_refresh();
    return PAPI_OK;
}

int PAPI_library_init(int version) {
    if (PAPI_VERSION_MAJOR(version) != PAPI_VERSION_MAJOR(PAPI_VERSION))
        return failure(PAPI_EINVAL,
                       "the program asks for PAPI %d.%d, and this library is PAPI 7: pass "
                       "PAPI_VER_CURRENT, and compile with a papi.h of version 7",
                       PAPI_VERSION_MAJOR(version), PAPI_VERSION_MINOR(version));
    lock_acquire();
    int result = levels & PAPI_LOW_LEVEL_INITED ? PAPI_OK : bring_up();
    return library_leave(result == PAPI_OK ? version : result);
}

void PAPI_shutdown(void) {
    lock_acquire();
    if (lock_await_suspended()) {
        take_down();
        current_generation++;
    }
    lock_release();
}

/* Descriptors are closed now and not at the next call, by which time a child that has closed all
 * its files may have reused their numbers. */
static void leave_the_parent(void) {
    current_generation++;
    components_after_fork();
    sets_close_inherited();
    threads_after_fork();
}

/* A signal handler may fork while its thread is changing a set. That call then finishes first. */
static void after_fork_in_child(void) {
    user_locks_after_fork();
    sets_after_fork();
    lock_release_after(leave_the_parent);
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(lock_acquire_for_fork, lock_release, after_fork_in_child);
}
