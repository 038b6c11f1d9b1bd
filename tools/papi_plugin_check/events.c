#include "events.h"

#include "common/ascii.h"
#include "common/catalog/catalog.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES = 896, MAX_TERMS = 12, MAX_EVENTS = 1000000, MOST_DESCRIBED = 64 };

text_list_t wanted_events;

static void check_terms(const papi_event_t *event) {
    size_t count = 0;
    while (event->terms && count <= MAX_TERMS && event->terms[count]) count++;
    if (count > MAX_TERMS) broken("%s has more than %d terms", event->name, MAX_TERMS);
    if (papillon_check_formula(event->formula, count) != PAPI_OK)
        broken("the formula of %s is wrong: %s", event->name, papillon_error_detail());
}

static void check_event(const papi_event_t *event) {
    const char *name = event->name;
    if (!name || !*name) broken("it emitted an event with no name");
    if (strlen(name) >= NAME_BYTES) broken("the name %.40s... has over 895 bytes", name);
    /* Further on it may be part of another machine's name, as in "mic0:micpower:::tot0". */
    if (strncmp(name + strcspn(name, ":"), ":::", 3) == 0)
        broken("the name %s has `:::`; the library adds the prefix", name);
    if (event->kind < PAPI_KIND_COUNTER || event->kind > PAPI_KIND_MINIMUM)
        broken("the kind of %s is no PAPI_KIND_*", name);
    if (is_of_interval(event) && !event->formula && !plugin.begin_interval)
        broken("%s is a value of an interval, and there is no begin_interval", name);
    if (event->data_type < PAPI_DATATYPE_INT64 || event->data_type > PAPI_DATATYPE_BIT64)
        broken("the data_type of %s is no PAPI_DATATYPE_*", name);
}

int event_list_add(void *sink, const papi_event_t *emitted) {
    struct event_list *list = sink;
    papi_event_t event = {0};
    memcpy(&event, emitted, plugin.event_size < sizeof event ? plugin.event_size : sizeof event);
    if (event.formula && !*event.formula) event.formula = NULL;
    check_event(&event);
    if (list->count == MAX_EVENTS) broken("it emits over a million events");
    if (event.formula) check_terms(&event);
    if (!event.formula) event.terms = NULL;
    papi_event_move_strings(&event, tool_allocate(papi_event_strings_size(&event), 1));
    if ((list->count & (list->count - 1)) == 0)
        list->events = tool_resize(list->events, 2 * list->count, sizeof event);
    list->events[list->count++] = event;
    return PAPI_OK;
}

void event_list_drop_last(struct event_list *list) {
    const papi_event_t *event = &list->events[--list->count];
    free(event->terms ? (void *)event->terms : (void *)event->name);
}

void event_list_free(struct event_list *list) {
    while (list->count) event_list_drop_last(list);
    free(list->events);
    list->events = NULL;
}

const papi_event_t *event_list_find(const struct event_list *list, const char *name) {
    for (size_t i = 0; i < list->count; i++)
        if (ascii_equal(list->events[i].name, name)) return &list->events[i];
    return NULL;
}

bool have_same_names(const struct event_list *one, const struct event_list *other) {
    bool same = one->count == other->count;
    for (size_t i = 0; same && i < one->count; i++)
        same = ascii_equal(one->events[i].name, other->events[i].name);
    return same;
}

struct event_list list_events(const papi_event_t *parent) {
    struct event_list list = {0};
    if (!ATTEMPT(list, host, parent, event_list_add, &list)) {
        if (capabilities.flags & PAPI_CAN_BLOCK) untried("no device answers: %s", last_reason());
        broken("list failed: %s", last_reason());
    }
    return list;
}

bool find_event(const struct event_list *listed, const char *name, struct event_list *found) {
    size_t before = found->count;
    if (plugin.describe) {
        papillon_clear_error();
        now_in("describe");
        int status = plugin.describe(host, name, event_list_add, found);
        if (status == PAPI_ENOEVNT && !*last_reason()) broken("describe does not know %s", name);
        if (!succeeded("describe", status)) return false;
        if (found->count == before + 1) return true;
        broken("describe emitted %zu events for %s, not one", found->count - before, name);
    }
    const papi_event_t *event = event_list_find(listed, name);
    if (event) return event_list_add(found, event) == PAPI_OK;
    broken("it lists no event %s", name);
}

struct event_list described_events(void) {
    struct event_list listed = list_events(NULL), described = {0};
    if (!plugin.describe) return listed;
    for (size_t i = 0; i < listed.count; i += listed.count / MOST_DESCRIBED + 1)
        find_event(&listed, listed.events[i].name, &described);
    for (size_t i = 0; i < wanted_events.count; i++)
        find_event(&listed, wanted_events.items[i], &described);
    event_list_free(&listed);
    return described;
}
