/* The events that the plugin emits, each checked and copied as it arrives. */
#ifndef TOOLS_PAPI_PLUGIN_CHECK_EVENTS_H
#define TOOLS_PAPI_PLUGIN_CHECK_EVENTS_H

#include "subject.h"

/* From the command line. With none, the clauses pick some. */
extern text_list_t wanted_events;

static inline bool is_of_interval(const papi_event_t *event) {
    return event->kind >= PAPI_KIND_INTERVAL;
}

struct event_list {
    papi_event_t *events;
    size_t count;
};

/* A papi_emit_fn whose sink is an event_list. */
int event_list_add(void *list, const papi_event_t *event);
void event_list_drop_last(struct event_list *list);
void event_list_free(struct event_list *list);
/* Ignores letter case. Returns NULL if there is none. */
const papi_event_t *event_list_find(const struct event_list *list, const char *name);
bool have_same_names(const struct event_list *one, const struct event_list *other);

/* Every event, or the masks of `parent`. */
struct event_list list_events(const papi_event_t *parent);

/* Adds the event of that name to `found`, as the library would look it up. False if the plugin
 * knows the name and gave a reason against it. */
bool find_event(const struct event_list *listed, const char *name, struct event_list *found);

/* Events with all their fields: the listing or, with describe, a sample of it and those wanted. */
struct event_list described_events(void);

#endif
