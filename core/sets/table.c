#include "sets/table.h"

#include "base/error.h"
#include "base/library_state.h"
#include "base/lock.h"
#include "sets/binding.h"
#include "sets/members.h"
#include "sets/state.h"
#include "sets/switching.h"

#include <stdlib.h>

_Atomic(struct set *) set_table[MAX_SETS];

static struct set *newest;
static int live_count, next_handle;

static unsigned removals;
static THREAD_LOCAL unsigned own_removals;

typedef void set_visitor(struct set *set, const struct thread *thread);

/* `visit` may destroy its set, and must do nothing to one that it has seen before: closing a set
 * can give up the lock, and if another thread destroys one meanwhile the walk starts again. */
static void visit_sets(set_visitor *visit, const struct thread *thread) {
    for (struct set *set = newest, *next; set; set = next) {
        unsigned before = removals - own_removals;
        next = set->next;
        visit(set, thread);
        if (removals - own_removals != before) next = newest;
    }
}

int set_find(int handle, struct set **set) {
    *set = set_in_slot(handle);
    if (*set && (*set)->handle == handle) return PAPI_OK;
    /* PAPI's callers expect this code before init too. */
    if (!PAPI_is_initialized())
        return failure(PAPI_ENOEVST, "there are no event sets before PAPI_library_init or after "
                                     "PAPI_shutdown");
    return failure(PAPI_ENOEVST, "no event set has this handle: it did not come from "
                                 "PAPI_create_eventset, or the set has been destroyed");
}

int set_begin_edit(int handle, struct set **set) {
    lock_acquire();
    int result = set_find(handle, set);
    if (result == PAPI_OK) set_await_close(*set);
    if (result == PAPI_OK && set_is_running(*set))
        result = failure(PAPI_EISRUN, "the event set is running; call PAPI_stop first");
    return result == PAPI_OK ? result : library_leave(result);
}

static void destroy_if_abandoned(struct set *set, const struct thread *thread) {
    (void)thread;
    if (!set->creator && set->state == SET_CLOSED) set_destroy(set);
}

int set_create(struct set **created) {
    int result = thread_register();
    if (result != PAPI_OK) return result;
    if (live_count == MAX_SETS) visit_sets(destroy_if_abandoned, NULL);
    if (live_count == MAX_SETS)
        return failure(PAPI_ENOMEM, "there can be at most %d event sets; destroy some", MAX_SETS);
    struct set *set = malloc(sizeof *set);
    if (!set) return fail_no_memory();
    *set = (struct set){.creator = this_thread, .next = newest, .link = &newest};
    do {
        set->handle = next_handle;
        next_handle = next_handle == INT_MAX ? 0 : next_handle + 1;
    } while (set_in_slot(set->handle));
    if (newest) newest->link = &set->next;
    newest = set;
    live_count++;
    set_table[set->handle % MAX_SETS] = *created = set;
    return PAPI_OK;
}

void set_destroy(struct set *set) {
    set_table[set->handle % MAX_SETS] = NULL;
    *set->link = set->next;
    if (set->next) set->next->link = set->link;
    live_count--;
    removals++;
    own_removals++;
    set_clear(set);
    free(set);
}

static void destroy_if_idle_and_created_by(struct set *set, const struct thread *thread) {
    if (set->creator == thread && !set_is_running(set)) set_destroy(set);
}

void sets_destroy_idle_of(const struct thread *thread) {
    visit_sets(destroy_if_idle_and_created_by, thread);
}

void sets_destroy_all(void) {
    while (newest) set_destroy(newest);
}

static void outlive(struct set *set, const struct thread *thread) {
    bool created_there = set->creator == thread;
    if (created_there) set->creator = NULL;
    if (set->state <= SET_CHANGING || set->opener != thread) return;
    if (set->component->sessions) {
        set->opener = NULL;
        return;
    }
    bool counts_only_that_thread = set_counts_opener(set) && !set->options.inherit;
    if (set->state == SET_RUNNING && !counts_only_that_thread && !created_there && !set->watches) {
        set_close_direct_path(set);
        set->opener = NULL;
        return;
    }
    if (set_claim_stop(set)) {
        if (counts_only_that_thread)
            set_stop_at_thread_end(set);
        else
            set_lose(set, "the thread that started this event set has ended; start the set again");
    }
    set_close(set);
}

void sets_outlive_thread(const struct thread *thread) { visit_sets(outlive, thread); }

void sets_after_fork(void) {
    for (struct set *set = newest; set; set = set->next) {
        if (set_is_running(set)) {
            set_lose(set, "this event set was counting in the parent process; start it again to "
                          "count in the child");
            set->stop_is_due = true;
        }
        set->visitors = 0;
        set->plugin.flags |= PAPI_SET_FORKED;
    }
}

void sets_close_inherited(void) {
    for (struct set *set = newest; set; set = set->next) set_close_inherited(set);
}
