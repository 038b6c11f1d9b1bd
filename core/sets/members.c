#include "sets/members.h"

#include "base/error.h"
#include "common/ascii.h"
#include "events/lookup.h"
#include "sets/ancestry.h"
#include "sets/binding.h"
#include "sets/leaves.h"
#include "sets/overflow.h"

#include <stdlib.h>
#include <string.h>

int set_assign(struct set *set, struct component *component) {
    if (set->component == component) return PAPI_OK;
    if (set->component)
        return failure(PAPI_EINVAL,
                       "this event set belongs to %s, not %s: use one set for each component",
                       set->component->host.name, component->host.name);
    set->component = component;
    set->options = (struct set_options){.domain = component->default_domain,
                                        .granularity = component->default_granularity,
                                        .cpu = -1};
    return PAPI_OK;
}

int set_require_component(const struct set *set) {
    if (set->component) return PAPI_OK;
    return failure(PAPI_ENOCMP, "the event set has no component yet; add an event or call "
                                "PAPI_assign_eventset_component first");
}

/* Copies an array to `*place`, and moves that on by the array's new room. */
static void *move_array(char **place, const void *array, size_t size, size_t count, size_t room) {
    void *moved = count ? memcpy(*place, array, size * count) : *place;
    *place += size * room;
    return moved;
}

static int reserve(struct set *set, size_t leaf_count) {
    if (set->members && leaf_count <= set->capacity) return PAPI_OK;
    size_t room = 2 * leaf_count + 2;
    char *place =
        malloc(room * (sizeof *set->members + sizeof *set->native_states +
                       2 * sizeof *set->baseline + sizeof *set->natives + sizeof *set->leaves));
    if (!place) return fail_no_memory();
    void *old = set->members;
#define MOVE(array, count) array = move_array(&place, array, sizeof *(array), count, room)
    MOVE(set->members, set->member_count);
    MOVE(set->native_states, set->native_count);
    MOVE(set->baseline, set->native_count);
    MOVE(set->scratch, 0);
    MOVE(set->natives, set->native_count);
    MOVE(set->leaves, set->leaf_count);
#undef MOVE
    set->plugin.events = set->natives;
    set->capacity = room;
    free(old);
    return PAPI_OK;
}

static size_t find_member(const struct set *set, int code) {
    size_t position = 0;
    while (position < set->member_count && set->members[position].event->code != code) position++;
    return position;
}

int set_position_of(const struct set *set, int code, size_t *position) {
    *position = find_member(set, code);
    if (*position < set->member_count) return PAPI_OK;
    return failure(PAPI_ENOEVNT, "that event is not in this event set");
}

static int add_member(struct set *set, const struct event *event) {
    if (find_member(set, event->code) < set->member_count)
        return failure(PAPI_ECNFLCT, "%s is in this event set already", event->name);
    int result = reserve(set, set->leaf_count + event->leaf_count);
    if (result != PAPI_OK) return result;

    size_t native_count = set->native_count, leaf_count = set->leaf_count;
    set->members[set->member_count] = (struct member){.event = event, .share = 1};
    set_add_leaves(set, &set->members[set->member_count++]);
    if (set->member_count > MAX_SET_EVENTS || set->native_count > MAX_SET_EVENTS)
        result = failure(PAPI_ECOUNT, "an event set holds at most %d events", MAX_SET_EVENTS);
    else
        result = set_apply_edit(set, EDIT_ADDS_EVENTS);
    if (result != PAPI_OK) {
        set->member_count--;
        set->native_count = native_count;
        set->leaf_count = leaf_count;
    }
    return result;
}

/* PAPI's callers take PAPI_ENOEVNT for "try another preset", and other codes for real trouble. */
static int code_for_preset(int result) {
    return result == PAPI_ENOCNTR || result == PAPI_ENOSUPP ? PAPI_ENOEVNT : result;
}

int set_add(struct set *set, struct event *event) {
    struct component *before = set->component;
    papillon_mute_errors();
    int result = event_resolve(event);
    bool resolved = result == PAPI_OK;
    if (result == PAPI_OK) result = set_assign(set, event->component);
    if (result == PAPI_OK) result = add_member(set, event);
    papillon_unmute_errors();
    if (result == PAPI_OK) return result;

    set->component = before;
    const char *cause = error_pending() ? papillon_error_detail() : "it cannot be counted here";
    if (IS_PRESET(event->code)) result = code_for_preset(result);
    if (!resolved || ascii_contains(cause, event->name)) return failure(result, "%s", cause);
    return failure(result, "%s: %s", event->name, cause);
}

int set_remove(struct set *set, const struct event *event) {
    size_t position = find_member(set, event->code);
    if (position == set->member_count)
        return failure(PAPI_EINVAL, "%s is not in this event set", event->name);
    set_close(set);
    watch_remove(set, position);
    set->member_count--;
    memmove(&set->members[position], &set->members[position + 1],
            (set->member_count - position) * sizeof *set->members);
    set->native_count = set->leaf_count = 0;
    for (size_t i = 0; i < set->member_count; i++) set_add_leaves(set, &set->members[i]);
    if (set->member_count == 0) ancestry_forget(set);
    return PAPI_OK;
}

void set_clear(struct set *set) {
    set_close(set);
    for (size_t i = 0; set->watches; i++) watch_remove(set, i);
    ancestry_forget(set);
    free(set->members);
    set->members = NULL;
    set->member_count = set->native_count = set->leaf_count = set->capacity = 0;
    set->component = NULL;
    set->options = (struct set_options){0};
    set->loss = NULL;
    set->lacks_counts = false;
    set->stop_is_due = false;
}

int event_try_counting(struct event *event) {
    struct set trial = {.handle = PAPI_NULL};
    int result = set_add(&trial, event);
    set_clear(&trial);
    return result;
}
