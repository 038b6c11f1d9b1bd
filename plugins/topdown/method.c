#include "topdown/method.h"

#include "common/ascii.h"
#include "common/perf/host.h"
#include "common/perf/names.h"

#include <stdio.h>
#include <string.h>

/* An event of the PMU is written "core/TERMS/". TIMES_SLOTS after that multiplies it by the slots
 * in a cycle. Each function that finds a term leaves `*found` NULL if the PMU lacks it. */
#define PMU_PLACEHOLDER "core"
#define TIMES_SLOTS "*slots"

const papi_event_t *method_find(const method_t *method, const char *name) {
    char qualified[PERF_MAX_NAME];
    snprintf(qualified, sizeof qualified, "%s:%s", method->pmu.name, name);
    return papi_catalog_find(&method->events, qualified);
}

static int keep(method_t *method, const papi_event_t *event, const counter_t *counter,
                const papi_event_t **found) {
    int result = PAPI_OK;
    if (!papi_catalog_find(&method->events, event->name))
        result =
            perf_catalog_add(&method->events, event, false, counter, counter ? sizeof *counter : 0);
    *found = papi_catalog_find(&method->events, event->name);
    return result;
}

/* Gives the slots in one count as `*factor`. */
static int find_counter(method_t *method, const char *terms, const papi_event_t **found,
                        uint64_t *factor) {
    char name[PERF_MAX_NAME], text[PERF_MAX_NAME] = "";
    snprintf(name, sizeof name, "events/%s", terms);
    *found = NULL;
    bool is_named = !strchr(terms, '=');
    int result = is_named ? perf_pmu_read(&method->pmu, name, text, sizeof text) : PAPI_OK;
    if (is_named && !*text) return result;

    /* With SMT, sysfs counts the cycles of either sibling and gives each half of the slots. That
     * needs system-wide permission, and halves the slots of a thread whose sibling is idle. */
    bool counts_sibling = strstr(text, "any=1");
    snprintf(text, sizeof text, "%s%s", terms, counts_sibling ? ",any=0" : "");
    counter_t counter = {.method = method};
    result = perf_pmu_encode(&method->pmu, text, &counter.code);
    if (result != PAPI_OK) return result;
    *factor = (counter.code.scale >= 1 ? (uint64_t)counter.code.scale : 1) << counts_sibling;
    snprintf(name, sizeof name, "%s/%.700s/", method->pmu.name, text);
    return keep(method, &(papi_event_t){.name = name}, &counter, found);
}

/* Gives 0 if the PMU does not say. */
static int find_slots_in_a_cycle(const method_t *method, uint64_t *slots) {
    char text[32];
    int result = perf_pmu_read(&method->pmu, "caps/slots", text, sizeof text);
    if (!perf_parse_number(text, slots)) *slots = 0;
    return result;
}

static int find_term(method_t *method, const char *term, const papi_event_t **found) {
    perf_pmu_name_t parts;
    *found = method_find(method, term);
    if (!perf_name_split(term, &parts)) return PAPI_OK;
    bool times_slots = ascii_equal(parts.modifiers, TIMES_SLOTS);
    if (!ascii_equal(parts.pmu, PMU_PLACEHOLDER) || (*parts.modifiers && !times_slots))
        return perf_fail(PAPI_EINVAL,
                         "a topdown method has the event %s; write " PMU_PLACEHOLDER
                         "/TERMS/ or " PMU_PLACEHOLDER "/TERMS/" TIMES_SLOTS,
                         term);
    uint64_t factor = 1, slots = 1;
    int result = times_slots ? find_slots_in_a_cycle(method, &slots) : PAPI_OK;
    if (slots) result = find_counter(method, parts.terms, found, &factor);
    if (result != PAPI_OK || !*found || (factor *= slots) == 1) return result;

    char name[PERF_MAX_NAME], formula[32];
    snprintf(name, sizeof name, "%llu*%s", (unsigned long long)factor, (*found)->name);
    snprintf(formula, sizeof formula, "%llu*N0", (unsigned long long)factor);
    const char *terms[] = {(*found)->name, NULL};
    return keep(method, &(papi_event_t){.name = name, .formula = formula, .terms = terms}, NULL,
                found);
}

/* The first definition of a name whose terms all exist is the one that counts. */
static int define(void *sink, const papi_event_t *definition) {
    method_t *method = sink;
    if (method_find(method, definition->name)) return PAPI_OK;
    char name[PERF_MAX_NAME];
    snprintf(name, sizeof name, "%s:%s", method->pmu.name, definition->name);
    const char *terms[PAPI_MAX_INFO_TERMS + 1] = {NULL};
    papi_event_t event = *definition;
    event.name = name;
    event.terms = terms;
    for (size_t i = 0; i < PAPI_MAX_INFO_TERMS && definition->terms[i]; i++) {
        const papi_event_t *term;
        int result = find_term(method, definition->terms[i], &term);
        if (result != PAPI_OK) return result;
        if (!term) return perf_catalog_note_lack(&method->lacking, definition);
        terms[i] = term->name;
        if (!*event.note && term->note) event.note = term->note;
    }
    return perf_catalog_add(&method->events, &event, *event.description, NULL, 0);
}

void method_free(method_t *method) {
    papi_catalog_free(&method->events);
    papi_catalog_free(&method->lacking);
}

int method_load(method_t *method, const char *cpu_model) {
    /* Never both: a method for the model must not fill the gaps of one that sysfs offers. */
    static const char *const sources[] = {"sysfs:", ""};
    for (size_t i = 0; i < PERF_LENGTH(sources); i++) {
        char section[PERF_NAME_SIZE];
        snprintf(section, sizeof section, "%s%s", sources[i], cpu_model);
        const char *sections[] = {section, "every-method", NULL};
        int result = perf_host->read_definitions(perf_host, "topdown", sections, define, method);
        uint64_t factor;
        if (result == PAPI_OK && method_find(method, "TOPDOWN_RETIRING_PERC"))
            return find_counter(method, "slots", &method->leader, &factor);
        method_free(method);
        if (result != PAPI_OK) return result;
    }
    return PAPI_OK;
}
