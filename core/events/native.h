/* Asking plugins about their events. The component must work, and the caller holds the library's
 * lock once. */
#ifndef CORE_EVENTS_NATIVE_H
#define CORE_EVENTS_NATIVE_H

#include "events/event.h"

/* Gives the first of the component's events, or of the masks of `parent`; the rest follow by
 * `next`. The plugin is asked once. */
int native_list(struct component *component, struct event *parent, struct event **first);

/* Finds and resolves an event. For a name that the plugin does not know, the result is
 * PAPI_ENOEVNT, and error_pending() tells whether the plugin said more. */
int native_find(struct component *component, const char *name, struct event **event);
/* Likewise, for a term of an installed preset table. */
int native_find_for_preset(struct component *component, const char *name, struct event **event);
int native_resolve(struct event *event);

/* Whether native_list would give the component's events without asking its plugin. */
bool native_listing_is_current(const struct component *component);

#endif
