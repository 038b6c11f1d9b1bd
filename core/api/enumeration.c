#include "base/error.h"
#include "base/library_state.h"
#include "events/defined.h"
#include "events/lookup.h"
#include "events/native.h"
#include "events/preset_names.h"
#include "sets/members.h"

/* The ordinary end of a loop, which PAPI_set_debug does not print. */
static int no_more(void) {
    papillon_mute_errors();
    int result = failure(PAPI_ENOEVNT, "there are no more events of that sort");
    papillon_unmute_errors();
    return result;
}

static int fail_modifier(int modifier) {
    return failure(PAPI_EINVAL, "%d is not a way to step through events of that sort", modifier);
}

static bool is_countable(struct event *event) {
    papillon_mute_errors();
    int result = event_try_counting(event);
    papillon_unmute_errors();
    return result == PAPI_OK;
}

static int step_presets(int *code, int modifier) {
    if (modifier < 0 || modifier > PAPI_PRESET_ENUM_CPU_AVAIL) return fail_modifier(modifier);
    if (modifier == PAPI_PRESET_ENUM_FIRST_COMP) return no_more();
    bool any = modifier <= PAPI_ENUM_FIRST || modifier == PAPI_PRESET_ENUM_CPU;
    unsigned category =
        modifier >= PAPI_PRESET_ENUM_MSC && modifier <= PAPI_PRESET_ENUM_FP ? 1U << modifier : 0;
    int index = modifier == PAPI_ENUM_FIRST ? 0 : (*code & PAPI_PRESET_AND_MASK) + 1;
    /* Programs fill arrays of the PAPI_END_idx that they were built with, so a loop ends where
     * PAPI 7.2's does. One that starts among the later presets goes on through those. */
    int end = index <= PAPI_HP_OPS_idx ? PAPI_HP_OPS_idx : PRESET_COUNT;
    for (; index < end; index++) {
        if (category && !(preset_names[index].categories & category)) continue;
        if (!preset_event(index)) return fail_no_memory();
        if (!any && !is_countable(preset_event(index))) continue;
        *code = PAPI_PRESET_MASK | index;
        return PAPI_OK;
    }
    return no_more();
}

static int step_user_events(int *code, int modifier) {
    int index = modifier == PAPI_ENUM_FIRST ? 0 : (*code & PAPI_UE_AND_MASK) + 1;
    bool only_countable = modifier == PAPI_PRESET_ENUM_AVAIL;
    while (index < user_event_count() && only_countable && !is_countable(user_event_at(index)))
        index++;
    if (index >= user_event_count()) return no_more();
    *code = user_event_at(index)->code;
    return PAPI_OK;
}

static int first_native(int index, struct event **first) {
    struct component *component;
    int result = component_find(index, &component);
    if (result == PAPI_OK) result = component_require(component);
    if (result == PAPI_ECMP_DISABLED) return PAPI_ENOCMP;
    return result == PAPI_OK ? native_list(component, NULL, first) : result;
}

static int next_native(int code, int modifier, struct event **next) {
    struct event *event, *first;
    int result = event_with_code(code, &event);
    if (result == PAPI_OK) result = native_list(event->component, NULL, &first);
    if (result != PAPI_OK) return result;
    if (modifier == PAPI_ENUM_EVENTS)
        *next = event->parent ? event->parent->next : event->next;
    else if (modifier == PAPI_NTV_ENUM_UMASKS && event->parent)
        *next = event->next;
    else if (modifier == PAPI_NTV_ENUM_UMASKS && event->listed)
        return native_list(event->component, event, next);
    else if (modifier < PAPI_NTV_ENUM_UMASKS || modifier > PAPI_NTV_ENUM_GROUPS)
        return fail_modifier(modifier);
    return PAPI_OK;
}

static int step_natives(int *code, int modifier, int component) {
    struct event *next = NULL;
    int result = modifier == PAPI_ENUM_FIRST ? first_native(component, &next)
                                             : next_native(*code, modifier, &next);
    if (result != PAPI_OK) return result;
    while (next && !next->listed) next = next->next;
    if (!next) return no_more();
    *code = next->code;
    return PAPI_OK;
}

static int step(int *code, int modifier, int index) {
    struct component *component;
    if (!code) return fail_null("code");
    int result = component_find(index, &component);
    if (result != PAPI_OK) return result;
    if (IS_NATIVE(*code)) return step_natives(code, modifier, index);
    if (IS_USER_DEFINED(*code)) return step_user_events(code, modifier);
    if (!IS_PRESET(*code))
        return failure(PAPI_EINVAL,
                       "start from PAPI_PRESET_MASK, PAPI_NATIVE_MASK or PAPI_UE_MASK");
    if ((*code & PAPI_PRESET_AND_MASK) >= PRESET_COUNT && modifier != PAPI_ENUM_FIRST)
        return no_more();
    return index == 0 || component == component_for_cpu() ? step_presets(code, modifier)
                                                          : no_more();
}

int PAPI_enum_cmp_event(int *code, int modifier, int component) {
    int result = library_enter();
    return result == PAPI_OK ? library_leave(step(code, modifier, component)) : result;
}

int PAPI_enum_event(int *code, int modifier) {
    int result = library_enter();
    if (result != PAPI_OK) return result;
    const struct event *native =
        code && IS_NATIVE(*code) && *code != PAPI_NATIVE_MASK ? native_with_code(*code) : NULL;
    return library_leave(step(code, modifier, native ? native->component->index : 0));
}
