#include "perf_event/event_names.h"

#include "common/ascii.h"
#include "common/perf/host.h"
#include "common/perf/names.h"
#include "common/perf/pfm.h"
#include "common/perf/vendor.h"
#include "perf_event/implemented.h"
#include "perf_event/machine.h"

#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>

enum { OUR_PMUS = PERF_PFM_CORE | PERF_PFM_KERNEL };

typedef struct {
    papi_emit_fn *emit;
    void *sink;
    const perf_pmu_t *pmu;
    bool has_masks;
} lister_t;

static bool lists_cpu_events(void) { return machine.core_kinds > 0 || perf_pfm_is_forced(); }

/* libpfm4's `perf` table has bare descriptions, and repeats the software events and tracepoints. */
static int emit_generic_cpu_event(void *context, const papi_event_t *event) {
    const lister_t *lister = context;
    const char *name = ascii_after(event->name, "perf::");
    perf_code_t code = {.source = PERF_SOURCE_CORE};
    const char *description = name ? perf_generic_find(name, &code) : NULL;
    if (name && !description && !ascii_after(name, "PERF_COUNT_HW_")) return PAPI_OK;
    if (code.source != PERF_SOURCE_CORE) return PAPI_OK;
    papi_event_t described = {.name = event->name,
                              .description = description ? description : event->description};
    return lister->emit(lister->sink, &described);
}

static int emit_sysfs_event(const char *event, void *context) {
    const lister_t *lister = context;
    char file[PERF_MAX_NAME], name[PERF_MAX_NAME], terms[512], description[PERF_MAX_NAME];
    snprintf(file, sizeof file, "events/%s", event);
    int result = perf_pmu_read(lister->pmu, file, terms, sizeof terms);
    if (result != PAPI_OK || !*terms) return result;
    snprintf(name, sizeof name, "%s/%s/", lister->pmu->name, event);
    snprintf(description, sizeof description, "The kernel's name for %s/%s/.", lister->pmu->name,
             terms);
    return lister->emit(lister->sink, &(papi_event_t){.name = name, .description = description});
}

static int emit_sysfs_events(const perf_pmu_t *pmu, void *context) {
    lister_t *lister = context;
    lister->pmu = pmu;
    return pmu->is_uncore ? PAPI_OK : perf_pmu_visit_events(pmu, emit_sysfs_event, lister);
}

static int emit_mask(void *context, const papi_event_t *mask) {
    lister_t *lister = context;
    lister->has_masks = true;
    return lister->emit(lister->sink, mask);
}

int event_names_list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                     void *sink) {
    (void)host;
    lister_t lister = {.emit = emit, .sink = sink};
    if (parent) {
        int result = perf_pfm_list(OUR_PMUS, parent->name, emit_mask, &lister);
        if (result != PAPI_OK || lister.has_masks || strpbrk(parent->name, ":/")) return result;
        return perf_tracepoint_list(parent->name, emit, sink);
    }
    int result = lists_cpu_events()
                     ? perf_pfm_list(PERF_PFM_KERNEL, NULL, emit_generic_cpu_event, &lister)
                     : PAPI_OK;
    if (!result) result = perf_software_list(emit, sink);
    if (!result && lists_cpu_events()) result = perf_pfm_list(PERF_PFM_CORE, NULL, emit, sink);
    if (!result) result = perf_pmu_visit(emit_sysfs_events, &lister);
    return result ? result : perf_tracepoint_list(NULL, emit, sink);
}

static const char *note_on(const perf_code_t *code) {
    if (code->source == PERF_SOURCE_KERNEL)
        return code->domain && !(code->domain & PAPI_DOM_KERNEL)
                   ? "Happens only in kernel mode, which its modifiers leave out."
                   : "Happens only in kernel mode, which is counted whatever the domain.";
    if (code->source == PERF_SOURCE_DEVICE) return "Counts every mode, whatever the domain.";
    if (is_known_to_be_unimplemented(code)) return "This PMU lacks the event, and counts 0 for it.";
    if (code->source != PERF_SOURCE_CORE || machine.core_kinds < 2) return perf_unpaired_note(code);
    return code->any_core ? "Summed over every kind of core."
                          : "Counts only while the thread runs on this PMU's kind of core.";
}

int event_names_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit,
                         void *sink) {
    (void)host;
    perf_code_t code;
    char text[PERF_DESCRIPTION_SIZE];
    const char *description;
    int result = perf_name_parse(name, &code, &description);
    if (result == PAPI_ENOEVNT && !description) {
        result = perf_pfm_encode(OUR_PMUS, name, &code, text);
        description = text;
    }
    if (result == PAPI_ENOEVNT && description == text && !*text) {
        result = perf_tracepoint_parse(name, &code);
        description = "A tracepoint of the kernel.";
    }
    if (result != PAPI_OK) return result;
    papi_event_t event = {.name = name, .description = description, .note = note_on(&code)};
    return perf_code_emit(&code, event, emit, sink);
}
