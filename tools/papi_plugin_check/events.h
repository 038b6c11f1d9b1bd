/* The events that the plugin emits, each checked and copied as it arrives. */
#ifndef TOOLS_PAPI_PLUGIN_CHECK_EVENTS_H
#define TOOLS_PAPI_PLUGIN_CHECK_EVENTS_H

#include "subject.h"

struct catalog {
    papi_event_t *events;
    size_t count;
};

/* A papi_emit_fn whose sink is a catalog. */
int catalog_add(void *catalog, const papi_event_t *event);
void catalog_drop_last(struct catalog *catalog);
void catalog_free(struct catalog *catalog);

/* Every event, or the masks of `parent`. */
struct catalog list_events(const papi_event_t *parent);

/* Adds the event of that name to `found`, as the library would look it up. False if the plugin
 * knows the name and gave a reason against it. */
bool find_event(const struct catalog *listed, const char *name, struct catalog *found);

#endif
