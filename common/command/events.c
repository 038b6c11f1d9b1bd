#include "common/command/events.h"

static event_walk_t walk_from(int code, int component, int step, int later_step) {
    return (event_walk_t){
        .code = code, .component = component, .step = step, .later_step = later_step};
}

event_walk_t preset_events(void) {
    return walk_from(PAPI_PRESET_MASK, -1, PAPI_ENUM_FIRST, PAPI_ENUM_EVENTS);
}

event_walk_t user_events(void) {
    return walk_from(PAPI_UE_MASK, -1, PAPI_ENUM_FIRST, PAPI_ENUM_EVENTS);
}

event_walk_t native_events(int component) {
    return walk_from(PAPI_NATIVE_MASK, component, PAPI_ENUM_FIRST, PAPI_ENUM_EVENTS);
}

event_walk_t masks_of(const PAPI_event_info_t *event) {
    return walk_from((int)event->event_code, event->component_index, PAPI_NTV_ENUM_UMASKS,
                     PAPI_NTV_ENUM_UMASKS);
}

bool walk_step(event_walk_t *walk) {
    if (walk->code == PAPI_REF_CYC) { /* where PAPI_enum_event ends, for older programs */
        walk->code = PAPI_HP_OPS;
        return true;
    }
    int result = walk->component < 0
                     ? PAPI_enum_event(&walk->code, walk->step)
                     : PAPI_enum_cmp_event(&walk->code, walk->step, walk->component);
    if (result < 0 && result != PAPI_ENOEVNT)
        tool_fail_later("cannot list events: %s", tool_reason(result));
    walk->step = walk->later_step;
    return result == PAPI_OK;
}

void walk_describe(event_walk_t *walk) {
    tool_check(PAPI_get_event_info(walk->code, &walk->info), "cannot describe an event");
}

bool walk_on(event_walk_t *walk) {
    if (!walk_step(walk)) return false;
    walk_describe(walk);
    return true;
}

const PAPI_component_info_t *component_info(int component) {
    const PAPI_component_info_t *info = PAPI_get_component_info(component);
    if (!info) tool_fail("cannot describe component %d: %s", component, tool_reason(PAPI_ENOCMP));
    return info;
}
