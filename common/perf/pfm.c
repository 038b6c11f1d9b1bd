#include "common/perf/pfm.h"

#include "common/ascii.h"
#include "common/perf/host.h"
#include "common/perf/names.h"

#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* It is never terminated, since the application may use it too. Repeats cost nothing. */
static bool has_started;
static bool is_ready(void) { return has_started = pfm_initialize() == PFM_SUCCESS; }

bool perf_pfm_is_forced(void) { return getenv("LIBPFM_FORCE_PMU") != NULL; }

/* Returns the PMU's PERF_PFM_* bit, or 0 if there is no such PMU. */
static int kind_of(int id, pfm_pmu_info_t *pmu) {
    *pmu = (pfm_pmu_info_t){.size = sizeof *pmu};
    if (pfm_get_pmu_info((pfm_pmu_t)id, pmu) != PFM_SUCCESS) return 0;
    if (pmu->type == PFM_PMU_TYPE_CORE) return PERF_PFM_CORE;
    return pmu->type == PFM_PMU_TYPE_UNCORE ? PERF_PFM_UNCORE : PERF_PFM_KERNEL;
}

/* The library at run time may be newer than its header, and know more PMUs. */
enum { PMU_IDS = PFM_PMU_MAX + 2048 };

/* Moves `*id` to the next present PMU of those kinds, and returns its kind, or 0 at the end. */
static int next_pmu(int kinds, int *id, pfm_pmu_info_t *pmu) {
    while (++*id < PMU_IDS) {
        int kind = kind_of(*id, pmu) & kinds;
        if (kind && pmu->is_present) return kind;
    }
    return 0;
}

/* The table whose events are listed without a prefix: the CPU's own, or else the architectural one,
 * which is what libpfm4 marks with is_dfl. */
static int default_pmu(void) {
    pfm_pmu_info_t pmu;
    int fallback = PFM_PMU_NONE;
    for (int id = PFM_PMU_NONE; next_pmu(PERF_PFM_CORE, &id, &pmu); fallback = id)
        if (!pmu.is_dfl) return id;
    return fallback;
}

static bool is_architectural(pfm_pmu_t id) {
    pfm_pmu_info_t pmu;
    return kind_of((int)id, &pmu) == PERF_PFM_CORE && pmu.is_dfl;
}

size_t perf_pfm_pmus(int kinds, perf_pfm_pmu_t *pmus, size_t size) {
    size_t count = 0;
    pfm_pmu_info_t pmu;
    if (!is_ready()) return 0;
    for (int id = PFM_PMU_NONE, kind; count < size && (kind = next_pmu(kinds, &id, &pmu));) {
        int counters = pmu.num_cntrs < 0 ? 0 : pmu.num_cntrs + pmu.num_fixed_cntrs;
        pmus[count++] =
            (perf_pfm_pmu_t){pmu.name, kind, counters, kind == PERF_PFM_CORE && pmu.is_dfl};
    }
    return count;
}

static bool get_event(int index, pfm_event_info_t *event) {
    *event = (pfm_event_info_t){.size = sizeof *event};
    return index >= 0 && pfm_get_event_info(index, PFM_OS_PERF_EVENT_EXT, event) == PFM_SUCCESS;
}

static bool get_attribute(const pfm_event_info_t *event, int index, pfm_event_attr_info_t *found) {
    *found = (pfm_event_attr_info_t){.size = sizeof *found};
    return pfm_get_event_attr_info(event->idx, index, PFM_OS_PERF_EVENT_EXT, found) == PFM_SUCCESS;
}

/* The length of "pmu::EVENT" in "pmu::EVENT:MASK" or "EVENT.MASK". */
static size_t event_length(const char *name) {
    const char *prefix_end = strstr(name, "::");
    size_t prefix = prefix_end ? (size_t)(prefix_end - name) + 2 : 0;
    return prefix + strcspn(name + prefix, ":.");
}

/* Returns the kind of the event that `name` begins with, or 0 if it is of none of those. */
static int find_event(int kinds, const char *name, pfm_event_info_t *event) {
    char bare[PERF_MAX_NAME];
    pfm_pmu_info_t pmu;
    /* libpfm4 would end the name at a comma, and count just the first of a list. */
    if (!is_ready() || strlen(name) >= sizeof bare || strchr(name, ',')) return 0;
    snprintf(bare, sizeof bare, "%.*s", (int)event_length(name), name);
    return get_event(pfm_find_event(bare), event) ? kind_of((int)event->pmu, &pmu) & kinds : 0;
}

/* libpfm4 rebuilds all of an event's attributes to give one, and presets name the same event many
 * times in a row, so the last event's are kept. */
static const char *find_mask(const pfm_event_info_t *event, const char *name) {
    static pfm_event_attr_info_t kept[64];
    static int kept_event = -1, kept_count;
    if (kept_event != event->idx) kept_event = event->idx, kept_count = 0;
    for (int i = 0; i < event->nattrs; i++) {
        pfm_event_attr_info_t unkept, *mask = i < (int)PERF_LENGTH(kept) ? &kept[i] : &unkept;
        if (i >= kept_count && !get_attribute(event, i, mask)) break;
        if (i == kept_count && mask != &unkept) kept_count++;
        if (mask->type == PFM_ATTR_UMASK && ascii_equal(mask->name, name)) return mask->desc;
    }
    return NULL;
}

/* Applies the modifiers that every event takes, leaves the rest of the name in `for_pfm`, and adds
 * what each mask means to the description. */
static void take_modifiers(const char *name, const pfm_event_info_t *event, perf_code_t *code,
                           char for_pfm[PERF_MAX_NAME], char *description) {
    char copy[PERF_MAX_NAME], *list = copy;
    size_t used = event_length(name);
    snprintf(copy, sizeof copy, "%s", name + used);
    snprintf(for_pfm, PERF_MAX_NAME, "%.*s", (int)used, name);
    snprintf(description, PERF_DESCRIPTION_SIZE, "%s",
             event->desc && *event->desc ? event->desc : name);
    const char *lead = ", masks:";
    for (char *item; (item = strsep(&list, ":."));) {
        const char *meaning = find_mask(event, item = perf_trim(item));
        if (!meaning && perf_modifier_apply(item, code)) continue;
        used += (size_t)snprintf(for_pfm + used, PERF_MAX_NAME - used, ":%s", item);
        if (!meaning) continue;
        size_t length = strlen(description);
        snprintf(description + length, PERF_DESCRIPTION_SIZE - length, "%s%s", lead, meaning);
        lead = ":";
    }
}

/* With room for the fields of a newer library. */
typedef union {
    perf_event_attr_t attr;
    char room[256];
} roomy_attr_t;

static int encode(const char *name, roomy_attr_t *out) {
    pfm_perf_encode_arg_t argument = {.attr = &out->attr, .size = sizeof argument};
    return pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &argument);
}

int perf_pfm_encode(int kinds, const char *name, perf_code_t *code,
                    char description[PERF_DESCRIPTION_SIZE]) {
    pfm_event_info_t event;
    int kind = find_event(kinds, name, &event);
    *description = '\0';
    if (!kind) return PAPI_ENOEVNT;
    *code = PERF_CODE_INIT;
    code->source = kind == PERF_PFM_UNCORE ? PERF_SOURCE_DEVICE : PERF_SOURCE_CORE;
    code->exclude_guest = kind != PERF_PFM_UNCORE;
    char for_pfm[PERF_MAX_NAME];
    take_modifiers(name, &event, code, for_pfm, description);

    roomy_attr_t out = {.room = {0}};
    int result = encode(for_pfm, &out);
    code->needs_mask = result == PFM_ERR_UMASK && !for_pfm[event_length(for_pfm)];
    if (code->needs_mask) return PAPI_OK;
    if (result == PFM_ERR_NOMEM) return perf_fail_no_memory();
    if (result == PFM_ERR_NOTSUPP)
        return perf_fail(PAPI_ENOCNTR, "libpfm4 knows %s, but the kernel has no PMU for it", name);
    if (result != PFM_SUCCESS)
        return perf_fail(PAPI_ENOEVNT,
                         "libpfm4 refuses %s: %s; `papi_native_avail -e %.*s` lists its masks",
                         name, pfm_strerror(result), (int)event_length(name), name);
    code->type = out.attr.type;
    code->config[0] = out.attr.config;
    code->config[1] = out.attr.config1;
    code->config[2] = out.attr.config2;
    if (code->type == PERF_TYPE_SOFTWARE) code->source = PERF_SOURCE_SOFTWARE;
    if (code->type == PERF_TYPE_TRACEPOINT) code->source = PERF_SOURCE_KERNEL;
    code->any_core = code->source == PERF_SOURCE_CORE &&
                     (kind == PERF_PFM_KERNEL || is_architectural(event.pmu));
    return PAPI_OK;
}

bool perf_pfm_describe(const char *name, char description[PERF_DESCRIPTION_SIZE]) {
    pfm_event_info_t event;
    char for_pfm[PERF_MAX_NAME];
    if (!has_started || !find_event(PERF_PFM_CORE, name, &event)) return false;
    take_modifiers(name, &event, &PERF_CODE_INIT, for_pfm, description);
    return true;
}

bool perf_pfm_core_type(const char *name, uint32_t *type) {
    pfm_event_info_t event;
    pfm_pmu_info_t pmu;
    if (!find_event(PERF_PFM_CORE, name, &event) || !kind_of((int)event.pmu, &pmu) ||
        !pmu.is_present || pmu.is_dfl)
        return false;
    /* The PMU's type comes only with an encoding, and some of its events need a mask for that. */
    for (int index = pmu.first_event; get_event(index, &event); index = pfm_get_event_next(index)) {
        char other[PERF_MAX_NAME];
        roomy_attr_t out = {.room = {0}};
        snprintf(other, sizeof other, "%s::%s", pmu.name, event.name);
        if (encode(other, &out) != PFM_SUCCESS) continue;
        *type = out.attr.type;
        return true;
    }
    return false;
}

static int list_attributes(int kinds, const char *parent, papi_emit_fn *emit, void *sink) {
    pfm_event_info_t event;
    pfm_event_attr_info_t attribute;
    if (!find_event(kinds, parent, &event) || parent[event_length(parent)]) return PAPI_OK;
    int result = PAPI_OK;
    for (int i = 0; !result && i < event.nattrs && get_attribute(&event, i, &attribute); i++) {
        if (attribute.type == PFM_ATTR_RAW_UMASK) continue;
        char name[PERF_MAX_NAME];
        snprintf(name, sizeof name, "%s:%s%s", parent, attribute.name,
                 attribute.type == PFM_ATTR_UMASK ? "" : "=0");
        result = emit(sink, &(papi_event_t){.name = name, .description = attribute.desc});
    }
    return result;
}

int perf_pfm_list(int kinds, const char *parent, papi_emit_fn *emit, void *sink) {
    if (!is_ready()) return PAPI_OK;
    if (parent) return list_attributes(kinds, parent, emit, sink);
    pfm_pmu_info_t pmu;
    pfm_event_info_t event;
    int result = PAPI_OK, bare = kinds & PERF_PFM_CORE ? default_pmu() : PFM_PMU_NONE;
    for (int id = PFM_PMU_NONE; !result && next_pmu(kinds, &id, &pmu);)
        for (int index = pmu.first_event; !result && get_event(index, &event);
             index = pfm_get_event_next(index)) {
            char name[PERF_MAX_NAME];
            snprintf(name, sizeof name, "%s::%s", pmu.name, event.name);
            result = emit(sink, &(papi_event_t){.name = id == bare ? event.name : name,
                                                .description = event.desc});
        }
    return result;
}
