#include "events/native.h"

#include "base/error.h"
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
    papi_catalog_t catalog;
};

static int emit(void *sink, const papi_event_t *event) {
    struct emissions *emissions = sink;
    const struct component *component = emissions->component;
    papi_event_t copy = {0};
    if (event) memcpy(&copy, event, MIN(component->plugin.event_size, sizeof copy));
    if (!copy.name || !*copy.name || strnlen(copy.name, MAX_NATIVE_NAME + 1) > MAX_NATIVE_NAME)
        return failure(PAPI_ECMP, "the %s plugin gave an event with no name, or one over %d bytes",
                       component->host.name, MAX_NATIVE_NAME);
    if (copy.kind >= PAPI_KIND_INTERVAL && !component->plugin.begin_interval &&
        !(copy.formula && *copy.formula))
        return failure(PAPI_ECMP,
                       "%s is a value of an interval, and the %s plugin lacks begin_interval",
                       copy.name, component->host.name);
    papi_event_fill_strings(&copy);
    return papi_catalog_add(&emissions->catalog, &copy, true, 0) ? PAPI_OK : fail_no_memory();
}

/* Returns a copy that lasts until shutdown, or NULL. */
static const papi_event_t *keep(const papi_event_t *event) {
    papi_event_t *kept = event_memory_take(sizeof *kept + papi_event_strings_size(event));
    if (!kept) return NULL;
    *kept = *event;
    papi_event_move_strings(kept, kept + 1);
    return kept;
}

/* A listing that is made again takes memory only for what is new in it. */
static bool prepare_entry(struct component *component, const papi_event_t *emitted) {
    struct event *event = native_intern(component, emitted->name, emitted->case_matters);
    if (!event) return false;
    if (!event->emitted || strcmp(event->emitted->description, emitted->description) != 0) {
        const papi_event_t *kept = keep(emitted);
        if (!kept) return false;
        event->emitted = kept;
    }
    return true;
}

static int enter_in_listing(struct component *component, struct event *parent,
                            const papi_catalog_t *emitted, struct listing *listing) {
    /* All that can fail comes first, so that a failure leaves no half of a listing. */
    for (const papi_catalog_entry_t *at = emitted->first; at; at = at->next)
        if (!prepare_entry(component, &at->event)) return fail_no_memory();
    for (struct event *event = listing->first; event; event = event->next) event->listed = NULL;
    struct event **end = &listing->first;
    for (const papi_catalog_entry_t *at = emitted->first; at; at = at->next) {
        struct event *event = native_known(component, at->event.name);
        if (event->listed) continue;
        event->listed = event->emitted;
        event->name =
            event->listed->name; /* in the plugin's letter case, not an earlier caller's */
        event->parent = parent;
        *end = event;
        end = &event->next;
    }
    *end = NULL;
    return PAPI_OK;
}

static bool is_as_new_as(const struct listing *listing, unsigned changes) {
    return listing->complete && (int)(listing->changes - changes) >= 0;
}

bool native_listing_is_current(const struct component *component) {
    return is_as_new_as(native_listing(component), component->event_changes);
}

int native_list(struct component *component, struct event *parent, struct event **first) {
    struct listing *listing = parent ? &parent->masks : native_listing(component);
    bool can_list = !parent || (component->capabilities.flags & PAPI_CAN_LIST_MASKS);
    unsigned changes = component->event_changes;
    if (can_list && !is_as_new_as(listing, changes)) {
        struct emissions emissions = {.component = component};
        const papi_event_t *asked = !parent           ? NULL
                                    : parent->emitted ? parent->emitted
                                                      : &parent->spec;
        component_call_begin(component);
        int result = component->plugin.list(&component->host, asked, emit, &emissions);
        result = component_call_end(component, result);
        if (result == PAPI_OK && !is_as_new_as(listing, changes)) {
            result = enter_in_listing(component, parent, &emissions.catalog, listing);
            if (result == PAPI_OK) *listing = (struct listing){true, changes, listing->first};
        }
        papi_catalog_free(&emissions.catalog);
        if (result != PAPI_OK) return result;
    }
    *first = listing->first;
    return PAPI_OK;
}

typedef int describe_fn(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink);

static int describe(struct component *component, describe_fn *ask, const char *name,
                    const papi_event_t **spec) {
    struct emissions emissions = {.component = component};
    component_call_begin(component);
    int result = ask(&component->host, name, emit, &emissions);
    result = component_call_end(component, result);
    if (result == PAPI_OK && !emissions.catalog.first) result = PAPI_ENOEVNT;
    if (result == PAPI_OK && !(*spec = keep(&emissions.catalog.first->event)))
        result = fail_no_memory();
    papi_catalog_free(&emissions.catalog);
    return result;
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

static int find(struct component *component, describe_fn *ask, const char *name,
                struct event **found) {
    struct event *event = native_known(component, name);
    if (!event || !event->is_resolved) {
        const papi_event_t *spec = NULL;
        int result = event ? event_check_for_circle(event) : PAPI_OK;
        if (result != PAPI_OK) return result;
        result =
            ask ? describe(component, ask, name, &spec) : find_in_listing(component, name, &spec);
        if (result != PAPI_OK) return result;
        if (!(event = native_intern(component, name, spec->case_matters))) return fail_no_memory();
        if ((result = event_complete(event, spec, find_term)) != PAPI_OK) return result;
    }
    *found = event;
    return PAPI_OK;
}

int native_find(struct component *component, const char *name, struct event **found) {
    return find(component, component->plugin.describe, name, found);
}

int native_find_for_preset(struct component *component, const char *name, struct event **found) {
    describe_fn *quicker = component->plugin.describe_for_preset;
    return find(component, quicker ? quicker : component->plugin.describe, name, found);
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
