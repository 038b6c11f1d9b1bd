/* Start-up, shutdown and fork: the order in which the parts of the core come and go. */
#include "api/component_info.h"
#include "api/user_locks.h"
#include "base/error.h"
#include "base/library_state.h"
#include "base/lock.h"
#include "components/component.h"
#include "components/thread.h"
#include "events/defined.h"
#include "events/event.h"
#include "sets/table.h"

#include <pthread.h>

static void on_thread_end(struct thread *thread) {
    sets_outlive_thread(thread);
    components_free_thread_slots(thread);
}

static void take_down(void) {
    lock_acquire(); /* held twice, it is kept while a device's sets are closed */
    library_clear_levels();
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
    if (library_is_initialized()) return PAPI_OK; /* by another thread, meanwhile */
    if (result == PAPI_OK) result = components_start(INIT_BEFORE_THREADS);
    if (result == PAPI_OK) result = threads_start(on_thread_end);
    if (result == PAPI_OK) result = components_start(INIT_AFTER_THREADS);
    if (result == PAPI_OK) result = defined_events_read_environment();
    if (result != PAPI_OK) {
        if (lock_await_suspended() && !library_is_initialized()) take_down();
        return result;
    }
    library_add_level(PAPI_LOW_LEVEL_INITED);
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
    int result = library_is_initialized() ? PAPI_OK : bring_up();
    return library_leave(result == PAPI_OK ? version : result);
}

void PAPI_shutdown(void) {
    library_begin_shutdown();
    lock_acquire();
    if (lock_await_suspended()) {
        take_down();
        library_begin_generation();
    }
    lock_release();
    library_end_shutdown();
}

/* Descriptors are closed now and not at the next call, by which time a child that has closed all
 * its files may have reused their numbers. */
static void leave_the_parent(void) {
    library_begin_generation();
    components_after_fork();
    sets_close_inherited();
    threads_after_fork();
}

/* A signal handler may fork while its thread is changing a set. That call then finishes first. */
static void after_fork_in_child(void) {
    library_forget_other_threads();
    user_locks_after_fork();
    sets_after_fork();
    lock_release_after(leave_the_parent);
}

__attribute__((constructor(101))) static void watch_for_forks(void) {
    pthread_atfork(lock_acquire_for_fork, lock_release, after_fork_in_child);
}
