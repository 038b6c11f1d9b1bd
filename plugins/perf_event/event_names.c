#include "perf_event/event_names.h"

#include "common/ascii.h"
#include "common/perf/host.h"
#include "common/perf/names.h"
#include "common/perf/pfm.h"
#include "common/perf/vendor.h"
#include "perf_event/implemented.h"
#include "perf_event/machine.h"
#include "perf_event/vendor_names.h"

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
    if (!result) result = vendor_names_list(emit, sink);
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

/* A name for a kind of core that the machine lacks counts 0, so that sums over kinds work. */
static int emit_code(perf_code_t code, papi_event_t event, papi_emit_fn *emit, void *sink) {
    const char *caveat = NULL;
    if (machine.lacks_other_kinds && code.source == PERF_SOURCE_CORE) {
        if (!code.any_core && code.type != machine.cores->type) {
            code = perf_dummy_code;
            caveat = "This machine has no core of that kind, so it counts 0.";
        } else if (machine.cores->type != PERF_TYPE_RAW) {
            code = perf_code_on_kind(&code, machine.cores);
        }
    }
    if (!caveat) caveat = note_on(&code);
    char note[2 * VENDOR_TEXT_SIZE];
    const char *vendors = event.note ? event.note : "";
    snprintf(note, sizeof note, "%s%s%s", vendors, *vendors && caveat ? " " : "",
             caveat ? caveat : "");
    event.note = note;
    return perf_code_emit(&code, event, emit, sink);
}

/* The sources of names, in their order: the kernel's generic names and terms, the vendor's table,
 * libpfm4, and tracepoints. A name with slashes goes to the table first, which passes on the
 * kernel's. */
static int describe(const char *name, bool asks_table, papi_emit_fn *emit, void *sink) {
    vendor_found_t found = {.event.name = name};
    const char **description = &found.event.description;
    bool has_slash = strchr(name, '/') && !ascii_after(name, "mem:");
    int of_table = asks_table && has_slash ? vendor_names_find(name, &found) : VENDOR_LACKS_NAME;
    if (of_table == VENDOR_LACKS_MODIFIER) return vendor_names_refuse(of_table);
    int result = of_table > 0 ? perf_name_parse(name, &found.code, description) : of_table;
    bool is_open = of_table > 0 && result == PAPI_ENOEVNT && !*description;
    if (is_open && asks_table && !has_slash && (of_table = vendor_names_find(name, &found)) <= 0) {
        result = of_table;
        is_open = false;
    }
    char text[PERF_DESCRIPTION_SIZE];
    if (is_open) {
        result = perf_pfm_encode(OUR_PMUS, name, &found.code, text);
        *description = text;
        is_open = result == PAPI_ENOEVNT && !*text;
        /* The table might have encoded the name otherwise. */
        if (!is_open && of_table == VENDOR_TABLE_IS_UNUSABLE) return vendor_names_refuse(of_table);
    }
    if (is_open && of_table == VENDOR_LACKS_MODIFIER) return vendor_names_refuse(of_table);
    if (is_open) {
        result = perf_tracepoint_parse(name, &found.code);
        *description = "A tracepoint of the kernel.";
    }
    if (result != PAPI_OK) return result;
    return found.event.formula ? emit(sink, &found.event)
                               : emit_code(found.code, found.event, emit, sink);
}

int event_names_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit,
                         void *sink) {
    (void)host;
    return describe(name, true, emit, sink);
}

/* The preset tables write libpfm4's names in capitals, and a test holds their encodings to the
 * vendors'. So only a name in perf's spelling needs the vendor's table. */
int event_names_describe_for_preset(const papi_host_t *host, const char *name, papi_emit_fn *emit,
                                    void *sink) {
    (void)host;
    bool is_perfs = strchr(name, '/') ? strchr(name, '.') != NULL
                                      : *name == ascii_lower(*name) && !strstr(name, "::");
    return describe(name, is_perfs, emit, sink);
}
