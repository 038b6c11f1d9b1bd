/* From a caller's name or code to an event. The caller holds the library's lock once. */
#ifndef CORE_EVENTS_LOOKUP_H
#define CORE_EVENTS_LOOKUP_H

#include "events/event.h"

/* A preset or a user event is found whether or not this machine can count it. */
int event_with_code(int code, struct event **event);
int event_named(const char *name, struct event **event);
/* For a caller without the lock: library_enter, then event_with_code. On success, end with
 * library_leave. */
int event_enter(int code, struct event **event);

/* Makes an event fit for a set. */
int event_resolve(struct event *event);
/* One that cannot be counted here belongs to the CPU's component. */
int event_component_index(struct event *event);

#endif
