/* An event: a plugin's native one, a preset or a user's. It lasts until shutdown, and what a set
 * reads of it never changes once it is resolved. The functions need the library's lock. */
#ifndef CORE_EVENTS_EVENT_H
#define CORE_EVENTS_EVENT_H

#include "components/component.h"
#include "definitions/formula_growth.h"

#include <papillon.h>

enum {
    MAX_NATIVE_NAME = 895, /* with any component's prefix, it fits PAPI_event_info_t.symbol */
    MAX_EVENT_DEPTH = 16,  /* of computed events within each other */
    MAX_EVENT_LEAVES = 256
};

struct event {
    /* What to count or compute, once it is resolved. First, so that a cast finds the event. */
    papi_event_t spec;
    int code;
    const char *name;            /* without a component's prefix */
    struct component *component; /* NULL for a preset or a user event that is unresolved */
    bool is_resolved;

    /* A computed event has terms. With no formula, it is another name for its only term. */
    size_t term_count;
    const struct event *terms[PAPI_MAX_INFO_TERMS];
    papillon_formula_t *formula;
    int64_t hertz;
    struct growth growth;
    size_t leaf_count, depth; /* of the tree of terms; 1 and 0 for an event with none */

    /* A native event's place in its component's listing, if it has one. One that has vanished
     * keeps `emitted`, and a `next` that leads back into the listing. */
    const papi_event_t *listed, *emitted;
    struct event *parent, *next;
    struct listing {
        bool complete;
        unsigned changes; /* the component's event_changes when it was made */
        struct event *first;
    } masks;

    /* The alternatives for a preset or a user event, and the one in use. */
    struct definition *definitions;
    const papillon_definition_t *chosen;

    /* Of its name, whole and without a prefix, once a typo has been compared with it. */
    struct name_summary {
        uint64_t characters;
        size_t length;
    } whole_name, short_name;

    struct event *older; /* every event, for events_forget */
};

/* Returns an unresolved event with a copy of `name`, or NULL. */
struct event *event_create(const char *name, int code);

/* Finds a component's event by name, ignoring letter case. Both return NULL if there is none, the
 * second only if memory is out. */
struct event *native_known(const struct component *component, const char *name);
struct event *native_intern(struct component *component, const char *name, bool case_matters);
struct event *native_with_code(int code);
struct listing *native_listing(const struct component *component);

/* Finds and resolves the event that one term of `event` names. */
typedef int term_finder(const struct event *event, const char *name, struct event **term);

/* Resolves an event as `spec` describes it: finds its terms and compiles its formula. A failure
 * changes nothing, and neither does a success after another thread's. */
int event_complete(struct event *event, const papi_event_t *spec, term_finder *find);
/* Fails if the calling thread is looking for this event's terms. */
int event_check_for_circle(const struct event *event);

/* Writes its name as users give it, into PAPI_HUGE_STR_LEN bytes, and returns `symbol`. */
const char *event_symbol(const struct event *event, char *symbol);

/* Frees every event. Their codes are not given out again. */
void events_forget(void);

#endif
