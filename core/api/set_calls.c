/* The public calls that make, fill and inspect event sets. */
#include "base/error.h"
#include "base/library_state.h"
#include "events/lookup.h"
#include "sets/members.h"
#include "sets/overflow.h"
#include "sets/state.h"
#include "sets/table.h"

int PAPI_create_eventset(int *handle) {
    int result = library_enter();
    if (result != PAPI_OK) return result;
    if (!handle) return library_leave(fail_null("set"));
    if (*handle != PAPI_NULL)
        return library_leave(failure(PAPI_EINVAL, "set the handle to PAPI_NULL before this call"));
    struct set *set;
    result = set_create(&set);
    if (result == PAPI_OK) *handle = set->handle;
    return library_leave(result);
}

int PAPI_cleanup_eventset(int handle) {
    struct set *set;
    int result = set_begin_edit(handle, &set);
    if (result != PAPI_OK) return result;
    set_clear(set);
    return library_leave(PAPI_OK);
}

int PAPI_destroy_eventset(int *handle) {
    if (!handle) return fail_null("set");
    struct set *set;
    int result = set_begin_edit(*handle, &set);
    if (result != PAPI_OK) return result;
    if (set->member_count > 0)
        return library_leave(
            failure(PAPI_EINVAL, "the event set has events; call PAPI_cleanup_eventset first"));
    set_destroy(set);
    *handle = PAPI_NULL;
    return library_leave(PAPI_OK);
}

int PAPI_assign_eventset_component(int handle, int index) {
    struct set *set;
    struct component *component;
    int result = set_begin_edit(handle, &set);
    if (result != PAPI_OK) return result;
    result = component_find(index, &component);
    if (result == PAPI_OK) result = component_load(component);
    if (result == PAPI_OK) result = set_assign(set, component);
    return library_leave(result);
}

int PAPI_get_eventset_component(int handle) {
    struct set *set;
    int result = set_find(handle, &set);
    if (result == PAPI_OK) result = set_require_component(set);
    return result == PAPI_OK ? set->component->index : result;
}

enum change { ADD, REMOVE };

/* Of the event with `name`, or without one, with `code`. */
static int change_member(enum change change, int handle, int code, const char *name) {
    struct set *set;
    struct event *event;
    int result = set_begin_edit(handle, &set);
    if (result != PAPI_OK) return result;
    if (name)
        result = event_named(name, &event);
    else if (code & PAPI_UE_MASK)
        result = event_with_code(code, &event);
    else
        result = failure(PAPI_EINVAL, "%#x is no event code", (unsigned)code);
    if (result == PAPI_OK) result = change == ADD ? set_add(set, event) : set_remove(set, event);
    return library_leave(result);
}

int PAPI_add_event(int handle, int code) { return change_member(ADD, handle, code, NULL); }
int PAPI_remove_event(int handle, int code) { return change_member(REMOVE, handle, code, NULL); }

int PAPI_add_named_event(int handle, const char *name) {
    return name ? change_member(ADD, handle, 0, name) : fail_null("name");
}

int PAPI_remove_named_event(int handle, const char *name) {
    return name ? change_member(REMOVE, handle, 0, name) : fail_null("name");
}

static int change_members(enum change change, int handle, const int *codes, int count) {
    if (!codes) return fail_null("codes");
    if (count <= 0) return failure(PAPI_EINVAL, "the number of events must be at least 1");
    for (int done = 0; done < count; done++) {
        int result = change_member(change, handle, codes[done], NULL);
        if (result != PAPI_OK) return done > 0 ? done : result;
    }
    return PAPI_OK;
}

int PAPI_add_events(int handle, int *codes, int count) {
    return change_members(ADD, handle, codes, count);
}

int PAPI_remove_events(int handle, int *codes, int count) {
    return change_members(REMOVE, handle, codes, count);
}

int PAPI_list_events(int handle, int *codes, int *count) {
    if (!count) return fail_null("count");
    if (*count < 0 || (*count > 0 && !codes))
        return failure(PAPI_EINVAL, "`count` must give the room in `codes`");
    struct set *set;
    int result = set_find(handle, &set);
    if (result != PAPI_OK) return result;
    for (size_t i = 0; i < set->member_count && i < (size_t)*count; i++)
        codes[i] = set->members[i].event->code;
    *count = (int)set->member_count;
    return PAPI_OK;
}

int PAPI_num_events(int handle) {
    struct set *set;
    int result = set_find(handle, &set);
    return result == PAPI_OK ? (int)set->member_count : result;
}

int PAPI_state(int handle, int *state) {
    if (!state) return fail_null("state");
    struct set *set;
    int result = set_find(handle, &set);
    if (result != PAPI_OK) return result;
    *state = (set_is_running(set) ? PAPI_RUNNING : PAPI_STOPPED) | watches_state(set);
    if (set->options.multiplex) *state |= PAPI_MULTIPLEXING;
    if (set->options.thread) *state |= PAPI_ATTACHED;
    if (set->component && set->options.cpu >= 0) *state |= PAPI_CPU_ATTACHED;
    return PAPI_OK;
}
