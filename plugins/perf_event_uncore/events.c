#include "perf_event_uncore/events.h"

#include "common/perf/cpu_names.h"
#include "common/perf/host.h"
#include "common/perf/names.h"
#include "common/perf/pfm.h"
#include "perf_event_uncore/vendor_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The portable events, which are listed, and every other one that has been described. */
static papi_catalog_t catalog;
/* The portable names that this machine cannot count. */
static papi_catalog_t lacking;

void events_forget(void) {
    papi_catalog_free(&catalog);
    papi_catalog_free(&lacking);
}

static void describe_source(const char *pmu, char description[PERF_DESCRIPTION_SIZE]) {
    snprintf(description, PERF_DESCRIPTION_SIZE,
             "The kernel's event of %s%.300s%s, on all sockets.",
             box_named(pmu) ? "the PMU " : "every ", pmu, box_named(pmu) ? "" : " box, summed");
}

/* A box that cannot count the event is a failure, since a partial sum would look plausible. */
static int encode_sysfs(const perf_pmu_name_t *name, parts_t *parts) {
    for (const box_t *box = NULL; (box = box_of_pmu(name->pmu, box));) {
        struct part *part = &parts->parts[parts->count++];
        part->box = box;
        int result = perf_pmu_encode(&box->pmu, name->terms, &part->code);
        if (result == PAPI_OK) result = perf_modifiers_apply(name->modifiers, &part->code);
        if (result != PAPI_OK) return result;
        const perf_code_t *first = &parts->parts[0].code;
        if (part->code.scale != first->scale || strcmp(part->code.unit, first->unit) != 0)
            return perf_fail(PAPI_ENOEVNT, "%s and %s count %s in different units; name one box",
                             parts->parts[0].box->pmu.name, box->pmu.name, name->terms);
    }
    return parts->count ? PAPI_OK : PAPI_ENOEVNT;
}

static int encode_pfm(const char *name, parts_t *parts, char description[PERF_DESCRIPTION_SIZE]) {
    struct part *part = &parts->parts[parts->count++];
    int result = perf_pfm_encode(PERF_PFM_UNCORE, name, &part->code, description);
    if (result != PAPI_OK) return result;
    part->box = box_with_type(part->code.type);
    if (part->box || part->code.needs_mask) return PAPI_OK;
    return perf_fail(PAPI_ENOCNTR, "libpfm4 knows %s, but the kernel has no system-wide PMU for it",
                     name);
}

/* The vendor's table goes before libpfm4, and is not read for a name that the kernel explains. */
static int encode(const char *name, parts_t *parts, event_texts_t *texts) {
    perf_pmu_name_t split;
    bool is_sysfs = perf_name_split(name, &split), has_prefix = strstr(name, "::");
    const box_t *box = is_sysfs ? box_of_pmu(split.pmu, NULL) : NULL;
    if (!has_prefix && !(box && perf_pmu_knows_names(&box->pmu, split.terms))) {
        int result = vendor_names_encode(name, parts, texts);
        if (result != VENDOR_LACKS_NAME) return result;
    }
    if (is_sysfs) {
        describe_source(split.pmu, texts->description);
        return encode_sysfs(&split, parts);
    }
    int result = encode_pfm(name, parts, texts->description);
    return result == PAPI_OK && has_prefix ? vendor_names_correct(name, parts->parts) : result;
}

static int find_event(const char *name, const papi_event_t **found) {
    if ((*found = papi_catalog_find(&catalog, name))) return PAPI_OK;
    parts_t *parts = calloc(1, sizeof *parts + box_count * sizeof *parts->parts);
    if (!parts) return perf_fail_no_memory();
    event_texts_t texts = {.note = ""};
    int result = encode(name, parts, &texts);
    if (result == PAPI_OK) {
        const perf_code_t *code = &parts->parts[0].code;
        papi_event_t event = {.name = name,
                              .description = texts.description,
                              .note = texts.note,
                              .units = code->unit,
                              .scale = code->scale,
                              .kind = code->snapshot ? PAPI_KIND_GAUGE : PAPI_KIND_COUNTER};
        result = perf_catalog_add(&catalog, &event, false, parts,
                                  sizeof *parts + parts->count * sizeof *parts->parts);
    }
    if (result == PAPI_OK) *found = &catalog.last->event;
    free(parts);
    return result;
}

int events_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink) {
    (void)host;
    const papi_event_t *event;
    int result = find_event(name, &event);
    if (result == PAPI_OK) return emit(sink, event);
    if (result != PAPI_ENOEVNT || !papi_catalog_find(&lacking, name)) return result;
    return perf_fail(result,
                     "this machine has none of the events that %s is made from; "
                     "`papi_native_avail -i uncore:::` lists its own",
                     name);
}

/* The next two return PAPI_OK, LACKING or a failure. */
enum { LACKING = 1 };

/* Whether every box of that PMU or family has the named event, with no value left to the user. */
static int check_all_offer(const char *pmu, const char *event) {
    char file[PERF_MAX_NAME], text[PERF_MAX_NAME];
    snprintf(file, sizeof file, "events/%s", event);
    for (const box_t *box = NULL; (box = box_of_pmu(pmu, box));) {
        int result = perf_pmu_read(&box->pmu, file, text, sizeof text);
        if (result != PAPI_OK) return result;
        if (!*text || strchr(text, '?')) return LACKING;
    }
    return PAPI_OK;
}

static int check_term(const char *term) {
    perf_pmu_name_t name;
    if (!perf_name_split(term, &name)) return papi_catalog_find(&catalog, term) ? PAPI_OK : LACKING;
    if (!box_of_pmu(name.pmu, NULL)) return LACKING;
    return strchr(name.terms, '=') ? PAPI_OK : check_all_offer(name.pmu, name.terms);
}

/* The first definition of a name whose terms all exist is the one that counts. */
static int define(void *unused, const papi_event_t *definition) {
    (void)unused;
    if (papi_catalog_find(&catalog, definition->name)) return PAPI_OK;
    for (size_t i = 0; definition->terms[i]; i++) {
        int result = check_term(definition->terms[i]);
        if (result == LACKING) return perf_catalog_note_lack(&lacking, definition);
        if (result != PAPI_OK) return result;
    }
    return perf_catalog_add(&catalog, definition, *definition->description, NULL, 0);
}

int events_load(void) {
    const char *const *cpu_names;
    int result = perf_cpu_names(&cpu_names);
    return result ? result
                  : perf_host->read_definitions(perf_host, "uncore", cpu_names, define, NULL);
}

typedef struct {
    const char *pmu;
    papi_emit_fn *emit;
    void *sink;
} lister_t;

static int list_event(const char *event, void *context) {
    const lister_t *lister = context;
    int result = check_all_offer(lister->pmu, event);
    if (result != PAPI_OK) return result == LACKING ? PAPI_OK : result;
    char name[PERF_MAX_NAME], description[PERF_DESCRIPTION_SIZE];
    snprintf(name, sizeof name, "%s/%s/", lister->pmu, event);
    describe_source(lister->pmu, description);
    return lister->emit(lister->sink, &(papi_event_t){.name = name, .description = description});
}

int events_list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                void *sink) {
    (void)host;
    if (parent) return perf_pfm_list(PERF_PFM_UNCORE, parent->name, emit, sink);
    int result = papi_catalog_list(&catalog, emit, sink);
    for (const box_t *box = boxes; box < boxes + box_count && result == PAPI_OK; box++) {
        if (!box_named(box->family) && box == box_of_family(box->family, NULL))
            result =
                perf_pmu_visit_events(&box->pmu, list_event, &(lister_t){box->family, emit, sink});
        if (result == PAPI_OK)
            result = perf_pmu_visit_events(&box->pmu, list_event,
                                           &(lister_t){box->pmu.name, emit, sink});
    }
    if (result == PAPI_OK) result = vendor_names_list(emit, sink);
    return result == PAPI_OK ? perf_pfm_list(PERF_PFM_UNCORE, NULL, emit, sink) : result;
}
