/* Walking over events. A walk that fails ends early, with tool_fail_later. */
#ifndef COMMON_COMMAND_EVENTS_H
#define COMMON_COMMAND_EVENTS_H

#include "common/command/tool.h"

typedef struct event_walk {
    PAPI_event_info_t info; /* the current event */
    int code;               /* likewise */
    int component, step, later_step;
} event_walk_t;

/* FOR_EACH_EVENT(event, native_events(0)) puts(event.info.symbol); */
#define FOR_EACH_EVENT(name, walk) for (event_walk_t name = (walk); walk_on(&(name));)

event_walk_t preset_events(void);
event_walk_t user_events(void);
event_walk_t native_events(int component);
event_walk_t masks_of(const PAPI_event_info_t *event);
bool walk_on(event_walk_t *walk);

/* The two halves of walk_on. Describing costs much more than stepping. */
bool walk_step(event_walk_t *walk);
void walk_describe(event_walk_t *walk);

/* Loads the component's plugin, if that is lazy. */
const PAPI_component_info_t *component_info(int component);

#endif
