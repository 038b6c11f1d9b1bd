/* What a plugin says about itself and its events. */
#include "clauses.h"
#include "common/ascii.h"
#include "events.h"

#include <stdlib.h>
#include <string.h>

enum { EVENTS_LOOKED_UP = 32 };

static void check_diagnosis(void) {
    enum { GIVEN = 16 };
    char text[4096] = "";
    memset(text + 1, '#', sizeof text - 1);
    now_in("diagnose");
    plugin.diagnose(host, text, GIVEN);
    if (!memchr(text, '\0', GIVEN) || text[GIVEN] != '#') broken("diagnose wrote beyond `size`");
}

void check_init(void) {
    load_plugin();
    bool works = init_plugin();
    char *reason = tool_format("%s", last_reason());
    if (plugin.diagnose) check_diagnosis();
    if (works && capabilities.flags & PAPI_CAN_OVERFLOW && !plugin.on_signal)
        broken("it claims PAPI_CAN_OVERFLOW and has no on_signal");
    if (works) finish_plugin();
    if (!init_plugin() && works) broken("init failed after fini: %s", last_reason());
    if (!works) untried("unavailable on this machine: %s", reason);
    free(reason);
}

static int by_name(const void *one, const void *other) {
    return ascii_compare(((const papi_event_t *)one)->name, ((const papi_event_t *)other)->name);
}

static void check_names_differ(struct event_list *list) {
    if (list->count) qsort(list->events, list->count, sizeof *list->events, by_name);
    for (size_t i = 1; i < list->count; i++) {
        const papi_event_t *one = &list->events[i - 1], *other = &list->events[i];
        bool differ_in_case =
            one->case_matters && other->case_matters && strcmp(one->name, other->name) != 0;
        if (by_name(one, other) == 0 && !differ_in_case)
            broken("it lists %s twice; letter case does not count", other->name);
    }
}

static int refuse_event(void *calls, __attribute__((unused)) const papi_event_t *event) {
    ++*(int *)calls;
    return PAPI_ENOMEM;
}

static void check_list_stops(void) {
    int calls = 0;
    now_in("list");
    if (plugin.list(host, NULL, refuse_event, &calls) != PAPI_ENOMEM || calls != 1)
        broken("when emit fails, list must stop and return that result");
}

static void check_foreign_name(void) {
    struct event_list found = {0};
    papillon_clear_error();
    now_in("describe");
    int status = plugin.describe(host, "an_event_of_another_component", event_list_add, &found);
    if (status != PAPI_ENOEVNT || found.count || *last_reason())
        broken("for a name that is not its own, describe must return PAPI_ENOEVNT and no reason");
}

static void check_lookup(const struct event_list *listed, const papi_event_t *event) {
    struct event_list found = {0};
    find_event(listed, event->name, &found);
    for (const char *const *term = event->terms; term && *term; term++)
        find_event(listed, *term, &found);
    event_list_free(&found);
    if (!(capabilities.flags & PAPI_CAN_LIST_MASKS)) return;
    struct event_list masks = list_events(event);
    for (size_t i = 0; i < masks.count; i++)
        if (!ascii_after(masks.events[i].name, event->name))
            broken("the mask %s does not begin with %s", masks.events[i].name, event->name);
    check_names_differ(&masks);
    event_list_free(&masks);
}

void check_listing(void) {
    start_plugin();
    unsigned changes = announced_changes();
    struct event_list listed = list_events(NULL), again = list_events(NULL);
    if (!have_same_names(&listed, &again) && !is_change_announced_after(changes))
        broken("two listings in a row differ, and it did not call host->events_changed");
    check_names_differ(&again);
    if (listed.count) check_list_stops();
    if (plugin.describe) check_foreign_name();
    for (size_t i = 0; i < listed.count; i++)
        if (listed.events[i].formula || i % (listed.count / EVENTS_LOOKED_UP + 1) == 0)
            check_lookup(&listed, &listed.events[i]);
    event_list_free(&listed);
    event_list_free(&again);
}
