#include "events/event.h"

#include "base/error.h"
#include "common/ascii.h"
#include "definitions/formula.h"
#include "events/event_memory.h"
#include "machine/frequency.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static struct event *newest;

static struct {
    void *by_name, *by_exact_name;
    struct listing listing;
} natives_of[MANIFEST_MAX_COMPONENTS];

static struct event **natives;
static size_t native_count, native_capacity, first_native_number;

struct event *event_create(const char *name, int code) {
    struct event *event = event_memory_take(sizeof *event);
    if (!event || !event_memory_copy_text(&name)) return NULL;
    *event = (struct event){.name = name, .code = code, .older = newest};
    return newest = event;
}

/* The tree's keys point at each event's `name`. */
static int compare_names(const void *one, const void *other) {
    return ascii_compare(*(const char *const *)one, *(const char *const *)other);
}

static int compare_exactly(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

struct event *native_known(const struct component *component, const char *name) {
    char **node = tfind(&name, &natives_of[component->index].by_name, compare_names);
    if (!node) node = tfind(&name, &natives_of[component->index].by_exact_name, compare_exactly);
    return node ? (struct event *)(*node - offsetof(struct event, name)) : NULL;
}

struct event *native_intern(struct component *component, const char *name, bool case_matters) {
    struct event *event = native_known(component, name);
    if (event) return event;
    if (native_count == native_capacity) {
        struct event **more = reallocarray(natives, 2 * native_capacity + 64, sizeof *more);
        if (!more) return NULL;
        natives = more;
        native_capacity = 2 * native_capacity + 64;
    }
    size_t number = (first_native_number + native_count) & PAPI_UE_AND_MASK;
    event = event_create(name, PAPI_NATIVE_MASK | (int)number);
    void **tree = case_matters ? &natives_of[component->index].by_exact_name
                               : &natives_of[component->index].by_name;
    if (!event || !tsearch(&event->name, tree, case_matters ? compare_exactly : compare_names))
        return NULL;
    event->component = component;
    return natives[native_count++] = event;
}

struct event *native_with_code(int code) {
    size_t index = ((size_t)code - first_native_number) & PAPI_UE_AND_MASK;
    return index < native_count ? natives[index] : NULL;
}

struct listing *native_listing(const struct component *component) {
    return &natives_of[component->index].listing;
}

/* What is computed from a level is a level, unless it has a value of an interval in it. */
static void take_after_term(papi_event_t *spec, const papi_event_t *term, bool is_first) {
    if (term->kind == PAPI_KIND_GAUGE && spec->kind == PAPI_KIND_COUNTER) spec->kind = term->kind;
    if (term->kind >= PAPI_KIND_INTERVAL && spec->kind < PAPI_KIND_INTERVAL)
        spec->kind = PAPI_KIND_INTERVAL;
    spec->scope = MAX(spec->scope, term->scope);
    if (is_first) spec->device = term->device;
    if (!spec->device || !term->device || strcmp(spec->device, term->device) != 0)
        spec->device = NULL;
}

static int find_terms(struct event *event, term_finder *find) {
    for (const char *const *name = event->spec.terms; name && *name; name++) {
        if (event->term_count == PAPI_MAX_INFO_TERMS)
            return failure(PAPI_EINVAL, "%s has more than %d terms", event->name,
                           PAPI_MAX_INFO_TERMS);
        struct event *term;
        int result = find(event, *name, &term);
        if (result != PAPI_OK) return result;
        if (event->term_count > 0 && term->component != event->terms[0]->component)
            return failure(PAPI_EINVAL,
                           "its terms belong to both %s and %s, and a set holds one "
                           "component's events",
                           event->terms[0]->component->host.name, term->component->host.name);
        term->spec.provisional = 0; /* the formula relies on its kind */
        event->terms[event->term_count++] = term;
        event->leaf_count += term->leaf_count;
        event->depth = MAX(event->depth, term->depth + 1);
        take_after_term(&event->spec, &term->spec, event->term_count == 1);
    }
    if (event->term_count == 0)
        return failure(PAPI_EINVAL, "%s has a formula and no terms", event->name);
    if (event->depth > MAX_EVENT_DEPTH || event->leaf_count > MAX_EVENT_LEAVES)
        return failure(PAPI_EINVAL, "%s nests more than %d deep or has more than %d terms in all",
                       event->name, MAX_EVENT_DEPTH, MAX_EVENT_LEAVES);
    return PAPI_OK;
}

static int compile_formula(struct event *event) {
    int result = formula_compile_for_event(event->spec.formula, event->term_count, &event->formula);
    if (result != PAPI_OK) return result;
    struct growth terms[PAPI_MAX_INFO_TERMS];
    for (size_t i = 0; i < event->term_count; i++) terms[i] = event->terms[i]->growth;
    event->growth = formula_growth(event->formula, terms);
    if (event->spec.kind != PAPI_KIND_COUNTER && !event->growth.is_linear)
        event->growth = GROWTH_UNKNOWN;
    if (formula_uses_frequency(event->formula)) event->hertz = machine_max_hertz();
    if (event->term_count == 1 && formula_is_sum(event->formula)) {
        papillon_formula_free(event->formula);
        event->formula = NULL;
        if (event->spec.kind == PAPI_KIND_INTERVAL)
            event->spec.kind = MAX(event->spec.kind, event->terms[0]->spec.kind);
    }
    return PAPI_OK;
}

/* The events that this thread is resolving, innermost first. */
static THREAD_LOCAL const struct resolving {
    const struct event *event;
    const struct resolving *outer;
    size_t nesting;
} * resolving;

int event_check_for_circle(const struct event *event) {
    for (const struct resolving *at = resolving; at; at = at->outer)
        if (at->event == event)
            return failure(PAPI_EINVAL, "%s is computed from itself", event->name);
    return PAPI_OK;
}

static int compute(struct event *draft, const struct event *event, term_finder *find) {
    struct resolving own = {event, resolving, resolving ? resolving->nesting + 1 : 0};
    /* Bounds the recursion before any depth is known. */
    if (own.nesting > MAX_EVENT_DEPTH)
        return failure(PAPI_EINVAL, "events nest more than %d deep", MAX_EVENT_DEPTH);
    resolving = &own;
    int result = find_terms(draft, find);
    resolving = own.outer;
    if (result != PAPI_OK) return result;
    draft->component = draft->terms[0]->component;
    return compile_formula(draft);
}

/* Finding a term may give up the lock, so the work is on a copy, and the first thread's counts. */
int event_complete(struct event *event, const papi_event_t *spec, term_finder *find) {
    struct event draft = {.spec = *spec,
                          .code = event->code,
                          .name = event->name,
                          .definitions = event->definitions,
                          .component = event->component,
                          .growth = GROWTH_OF_COUNT,
                          .leaf_count = *spec->formula ? 0 : 1};
    int result = *spec->formula ? compute(&draft, event, find) : PAPI_OK;
    if (event->is_resolved) {
        papillon_formula_free(draft.formula);
        return PAPI_OK;
    }
    if (result != PAPI_OK) return result;
    event->spec = draft.spec;
    event->component = draft.component;
    event->term_count = draft.term_count;
    memcpy(event->terms, draft.terms, sizeof event->terms);
    event->formula = draft.formula;
    event->hertz = draft.hertz;
    event->growth = draft.growth;
    event->leaf_count = draft.leaf_count;
    event->depth = draft.depth;
    event->is_resolved = true;
    return PAPI_OK;
}

const char *event_symbol(const struct event *event, char *symbol) {
    if (IS_NATIVE(event->code) && event->component != component_for_cpu())
        snprintf(symbol, PAPI_HUGE_STR_LEN, "%s:::%s", event->component->host.name, event->name);
    else
        snprintf(symbol, PAPI_HUGE_STR_LEN, "%s", event->name);
    return symbol;
}

static void leave_key(void *key) { (void)key; }

void events_forget(void) {
    for (; newest; newest = newest->older)
        if (newest->formula) papillon_formula_free(newest->formula);
    for (int index = 0; index < components_count(); index++) {
        tdestroy(natives_of[index].by_name, leave_key);
        tdestroy(natives_of[index].by_exact_name, leave_key);
    }
    memset(natives_of, 0, sizeof natives_of);
    free(natives);
    natives = NULL;
    first_native_number += native_count;
    native_count = native_capacity = 0;
    event_memory_free();
}
