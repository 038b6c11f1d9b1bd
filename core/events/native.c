#include "events/native.h"

#include "base/error.h"
#include "base/lock.h"
#include "common/ascii.h"
#include "common/catalog/catalog.h"
#include "events/event_memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* What a plugin has emitted in one call. It becomes events only afterwards, since a plugin that
 * may block runs without the lock, perhaps in several threads at once. */
struct emissions {
    const struct component *component;
    struct emitted {
        papi_event_t event;
        struct emitted *next;
    } * first, **end;
};

static int keep_emitted(struct emissions *emissions, const papi_event_t *event) {
    const struct component *component = emissions->component;
    papi_event_t copy = {0};
    if (event) memcpy(&copy, event, MIN(component->plugin.event_size, sizeof copy));
    if (!copy.name || !*copy.name || strnlen(copy.name, MAX_NATIVE_NAME + 1) > MAX_NATIVE_NAME)
        return failure(PAPI_ECMP, "the %s plugin gave an event with no name, or one over %d bytes",
                       component->host.name, MAX_NATIVE_NAME);
    struct emitted *kept = event_memory_take(sizeof *kept + papi_event_strings_size(&copy));
    if (!kept) return fail_no_memory();
    papi_event_move_strings(&copy, kept + 1);
    papi_event_fill_strings(&copy);
    kept->event = copy;
    *emissions->end = kept;
    emissions->end = &kept->next;
    return PAPI_OK;
}

static int emit(void *emissions, const papi_event_t *event) {
    lock_acquire();
    int result = keep_emitted(emissions, event);
    lock_release();
    return result;
}

static int enter_in_listing(struct component *component, struct event *parent,
                            const struct emitted *first, struct listing *listing) {
    /* All that can fail comes first, so that a failure leaves no half of a listing. */
    for (const struct emitted *at = first; at; at = at->next)
        if (!native_intern(component, at->event.name)) return fail_no_memory();
    struct event **end = &listing->first;
    for (const struct emitted *at = first; at; at = at->next) {
        struct event *event = native_known(component, at->event.name);
        if (event->listed) continue;
        event->listed = &at->event;
        event->name = at->event.name; /* in the plugin's letter case, not an earlier caller's */
        event->parent = parent;
        *end = event;
        end = &event->next;
    }
    listing->complete = true;
    return PAPI_OK;
}

int native_list(struct component *component, struct event *parent, struct event **first) {
    struct listing *listing = parent ? &parent->masks : native_listing(component);
    bool can_list = !parent || (component->capabilities.flags & PAPI_CAN_LIST_MASKS);
    if (can_list && !listing->complete) {
        struct emissions emissions = {component, NULL, &emissions.first};
        const papi_event_t *asked = !parent          ? NULL
                                    : parent->listed ? parent->listed
                                                     : &parent->spec;
        component_call_begin(component);
        int result = component->plugin.list(&component->host, asked, emit, &emissions);
        result = component_call_end(component, result);
        if (result == PAPI_OK && !listing->complete)
            result = enter_in_listing(component, parent, emissions.first, listing);
        if (result != PAPI_OK) return result;
    }
    *first = listing->first;
    return PAPI_OK;
}

static int describe(struct component *component, const char *name, const papi_event_t **spec) {
    struct emissions emissions = {component, NULL, &emissions.first};
    component_call_begin(component);
    int result = component->plugin.describe(&component->host, name, emit, &emissions);
    result = component_call_end(component, result);
    if (result != PAPI_OK) return result;
    if (!emissions.first) return PAPI_ENOEVNT;
    *spec = &emissions.first->event;
    return PAPI_OK;
}

/* For a plugin without describe. A mask's name begins with its event's. */
static int find_in_listing(struct component *component, const char *name,
                           const papi_event_t **spec) {
    struct event *first = NULL, *mask;
    int result = native_list(component, NULL, &first);
    for (struct event *at = first; result == PAPI_OK && at && !native_known(component, name);
         at = at->next)
        if (ascii_prefix(name, at->name)) result = native_list(component, at, &mask);
    if (result != PAPI_OK) return result;
    const struct event *event = native_known(component, name);
    error_clear();
    if (!event || !event->listed) return PAPI_ENOEVNT;
    *spec = event->listed;
    return PAPI_OK;
}

static int find_term(const struct event *event, const char *name, struct event **term) {
    int result = native_find(event->component, name, term);
    if (result != PAPI_ENOEVNT || error_pending()) return result;
    return failure(result, "%s is computed from %s, which %s does not have here", event->name, name,
                   event->component->host.name);
}

int native_find(struct component *component, const char *name, struct event **found) {
    struct event *event = native_known(component, name);
    if (!event || !event->is_resolved) {
        const papi_event_t *spec = NULL;
        int result = event ? event_check_for_circle(event) : PAPI_OK;
        if (result != PAPI_OK) return result;
        result = component->plugin.describe ? describe(component, name, &spec)
                                            : find_in_listing(component, name, &spec);
        if (result != PAPI_OK) return result;
        if (!(event = native_intern(component, name))) return fail_no_memory();
        if ((result = event_complete(event, spec, find_term)) != PAPI_OK) return result;
    }
    *found = event;
    return PAPI_OK;
}

int native_resolve(struct event *event) {
    if (event->is_resolved) return PAPI_OK;
    int result = native_find(event->component, event->name, &event);
    if (result != PAPI_ENOEVNT || error_pending()) return result;
    return failure(result,
                   "%s cannot be counted by that name alone; `papi_native_avail -e` shows "
                   "its masks",
                   event->name);
}
