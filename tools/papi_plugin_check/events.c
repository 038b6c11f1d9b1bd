#include "events.h"

#include "common/ascii.h"
#include "common/catalog/catalog.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES = 896, MAX_TERMS = 12, MAX_EVENTS = 1000000 };

/* The library's public compiler takes infix, so postfix is checked for its shape alone. */
static bool is_sound_postfix(const char *text, size_t term_count) {
    int depth = 0;
    while (*(text += strspn(text, "| "))) {
        size_t length = strcspn(text, "| ");
        bool is_operator = length == 1 ? strchr("+-*/", *text) != NULL : *text == 'm';
        depth += is_operator ? -1 : 1;
        if (depth < 1 || (*text == 'N' && strtoul(text + 1, NULL, 10) >= term_count)) return false;
        text += length;
    }
    return depth == 1;
}

static void check_formula(const papi_event_t *event, size_t term_count) {
    papillon_formula_t *formula = NULL;
    if (strchr(event->formula, '|')) {
        if (!is_sound_postfix(event->formula, term_count))
            broken("the formula of %s does not make one value of its terms", event->name);
    } else if (papillon_formula_compile(event->formula, NULL, term_count, &formula) != PAPI_OK) {
        broken("the formula of %s is wrong: %s", event->name, papillon_error_detail());
    }
    papillon_formula_free(formula);
}

static void check_terms(const papi_event_t *event) {
    size_t count = 0;
    while (event->terms && count <= MAX_TERMS && event->terms[count]) count++;
    if (count > MAX_TERMS) broken("%s has more than %d terms", event->name, MAX_TERMS);
    check_formula(event, count);
}

static void check_event(const papi_event_t *event) {
    const char *name = event->name;
    if (!name || !*name) broken("it emitted an event with no name");
    if (strlen(name) >= NAME_BYTES) broken("the name %.40s... has over 895 bytes", name);
    /* Further on it may be part of another machine's name, as in "mic0:micpower:::tot0". */
    if (strncmp(name + strcspn(name, ":"), ":::", 3) == 0)
        broken("the name %s has `:::`; the library adds the prefix", name);
    if (event->kind != PAPI_KIND_COUNTER && event->kind != PAPI_KIND_GAUGE)
        broken("the kind of %s is no PAPI_KIND_*", name);
    if (event->data_type < PAPI_DATATYPE_INT64 || event->data_type > PAPI_DATATYPE_BIT64)
        broken("the data_type of %s is no PAPI_DATATYPE_*", name);
}

int catalog_add(void *sink, const papi_event_t *emitted) {
    struct catalog *catalog = sink;
    papi_event_t event = {0};
    memcpy(&event, emitted, plugin.event_size < sizeof event ? plugin.event_size : sizeof event);
    check_event(&event);
    if (catalog->count == MAX_EVENTS) broken("it emits over a million events");
    if (event.formula) check_terms(&event);
    if (!event.formula) event.terms = NULL;
    papi_event_move_strings(&event, tool_allocate(papi_event_strings_size(&event), 1));
    if ((catalog->count & (catalog->count - 1)) == 0)
        catalog->events = tool_resize(catalog->events, 2 * catalog->count, sizeof event);
    catalog->events[catalog->count++] = event;
    return PAPI_OK;
}

void catalog_drop_last(struct catalog *catalog) {
    const papi_event_t *event = &catalog->events[--catalog->count];
    free(event->terms ? (void *)event->terms : (void *)event->name);
}

void catalog_free(struct catalog *catalog) {
    while (catalog->count) catalog_drop_last(catalog);
    free(catalog->events);
    catalog->events = NULL;
}

struct catalog list_events(const papi_event_t *parent) {
    struct catalog catalog = {0};
    if (!ATTEMPT(list, &host, parent, catalog_add, &catalog)) {
        if (capabilities.flags & PAPI_CAN_BLOCK) untried("no device answers: %s", last_reason());
        broken("list failed: %s", last_reason());
    }
    return catalog;
}

bool find_event(const struct catalog *listed, const char *name, struct catalog *found) {
    size_t before = found->count;
    if (plugin.describe) {
        forget_reason();
        now_in("describe");
        int status = plugin.describe(&host, name, catalog_add, found);
        if (status == PAPI_ENOEVNT && !*last_reason()) broken("describe does not know %s", name);
        if (!succeeded("describe", status)) return false;
        if (found->count == before + 1) return true;
        broken("describe emitted %zu events for %s, not one", found->count - before, name);
    }
    for (size_t i = 0; i < listed->count; i++)
        if (ascii_equal(listed->events[i].name, name))
            return catalog_add(found, &listed->events[i]) == PAPI_OK;
    broken("it lists no event %s", name);
}
