/* The public calls about threads. */
#include "base/error.h"
#include "base/library_state.h"
#include "base/lock.h"
#include "components/component.h"
#include "components/thread.h"
#include "sets/table.h"

int PAPI_register_thread(void) {
    int result = library_enter();
    return result == PAPI_OK ? library_leave(thread_register()) : result;
}

int PAPI_unregister_thread(void) {
    int result = library_enter();
    if (result == PAPI_OK && this_thread) {
        sets_destroy_idle_of(this_thread);
        thread_unregister(this_thread);
    }
    return result == PAPI_OK ? library_leave(result) : result;
}

int PAPI_thread_init(unsigned long (*id_function)(void)) {
    int result = library_enter();
    if (result != PAPI_OK) return result;
    result = thread_register();
    if (result == PAPI_OK) {
        threads_set_id_function(id_function);
        if (id_function) library_add_level(PAPI_THREAD_LEVEL_INITED);
    }
    return library_leave(result);
}

unsigned long PAPI_thread_id(void) {
    thread_id_fn *function = threads_id_function();
    if (function) return function();
    return (unsigned long)failure(PAPI_EMISC, "give PAPI_thread_init an id function first");
}

/* With neither array, counts the threads. */
static int list_threads(unsigned long *ids, void **data, int tag, int *count) {
    if ((ids || data) && *count <= 0)
        return failure(PAPI_EINVAL, "the count must give the room in the arrays");
    lock_acquire();
    int room = ids || data ? *count : INT_MAX, listed = 0;
    for (struct thread *thread = threads_first(); thread && listed < room; thread = thread->next) {
        if (!thread->registered) continue;
        if (ids) ids[listed] = thread->id;
        if (data) data[listed] = thread->specific[tag];
        listed++;
    }
    *count = listed;
    return library_leave(PAPI_OK);
}

int PAPI_list_threads(unsigned long *ids, int *count) {
    return count ? list_threads(ids, NULL, 0, count) : fail_null("count");
}

static int check_tag(int tag) {
    if (tag >= 0 && tag < PAPI_NUM_TLS) return library_require_init();
    return failure(PAPI_EINVAL, "the tag must be PAPI_USR1_TLS or PAPI_USR2_TLS");
}

int PAPI_get_thr_specific(int tag, void **pointer) {
    int slot = tag & ~PAPI_TLS_ALL_THREADS, result = check_tag(slot);
    if (result != PAPI_OK) return result;
    if (!pointer) return fail_null("pointer");
    if (slot != tag) {
        PAPI_all_thr_spec_t *all = (PAPI_all_thr_spec_t *)pointer;
        return list_threads(all->id, all->data, slot, &all->num);
    }
    /* Without the lock, since overflow handlers look their data up here. */
    *pointer = this_thread ? this_thread->specific[slot] : NULL;
    return PAPI_OK;
}

int PAPI_set_thr_specific(int tag, void *pointer) {
    int result = check_tag(tag);
    if (result == PAPI_OK) result = library_enter();
    if (result != PAPI_OK) return result;
    result = thread_register();
    if (result == PAPI_OK) this_thread->specific[tag] = pointer;
    return library_leave(result);
}
