#include "topdown/combine.h"

#include "common/perf/host.h"

#include <stdio.h>
#include <string.h>

#define append(array, ...)                                                                         \
    snprintf((array) + strlen(array), sizeof(array) - strlen(array), __VA_ARGS__)

/* Adds the sum of term number `term` of `count` definitions, and gives its name. */
static int add_sum(const char *name, const papi_event_t *const *parts, size_t count, size_t term,
                   papi_catalog_t *events, const char **sum) {
    char sum_name[PERF_NAME_SIZE], formula[4 * MOST_CORE_KINDS] = "";
    const char *terms[MOST_CORE_KINDS + 1] = {NULL};
    for (size_t i = 0; i < count; i++) {
        terms[i] = parts[i]->terms[term];
        append(formula, "%sN%zu", i ? "+" : "", i);
    }
    snprintf(sum_name, sizeof sum_name, "%s:N%zu", name, term);
    papi_event_t event = {.name = sum_name, .formula = formula, .terms = terms};
    int result = perf_catalog_add(events, &event, false, NULL, 0);
    if (result == PAPI_OK) *sum = events->last->event.name;
    return result;
}

static int combine(const method_t *methods, size_t count, const papi_event_t *first,
                   const char *name, papi_catalog_t *events) {
    const papi_event_t *parts[MOST_CORE_KINDS];
    size_t part_count = 0;
    char note[PAPI_HUGE_STR_LEN] = "";
    append(note, "%s", first->note);
    for (size_t i = 0; i < count; i++) {
        const papi_event_t *part = method_find(&methods[i], name);
        if (!part)
            append(note, "%sLeaves out the time on %s cores, which cannot count it.",
                   *note ? " " : "", methods[i].pmu.name);
        else if (strcmp(part->formula, first->formula) != 0)
            return perf_fail(PAPI_EINVAL, "%s and %s are summed, so they need the same formula",
                             first->name, part->name);
        else
            parts[part_count++] = part;
    }
    const char *sums[PAPI_MAX_INFO_TERMS + 1] = {NULL};
    papi_event_t event = *first;
    event.name = name;
    event.note = note;
    if (part_count > 1) event.terms = sums;
    for (size_t i = 0; part_count > 1 && first->terms[i]; i++) {
        int result = add_sum(name, parts, part_count, i, events, &sums[i]);
        if (result != PAPI_OK) return result;
    }
    return perf_catalog_add(events, &event, true, NULL, 0);
}

int combine_methods(const method_t *methods, size_t count, papi_catalog_t *events) {
    int result = PAPI_OK;
    for (const method_t *method = methods; method < methods + count; method++)
        for (const papi_catalog_entry_t *at = method->events.first; at && !result; at = at->next) {
            const char *name = at->event.name + strlen(method->pmu.name) + strlen(":");
            if (at->listed && !papi_catalog_find(events, name))
                result = combine(methods, count, &at->event, name, events);
        }
    return result;
}
