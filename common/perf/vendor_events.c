#include "common/perf/vendor_events.h"

#include "common/ascii.h"
#include "common/event_tables/cpu_id.h"
#include "common/perf/host.h"
#include "common/perf/names.h"
#include "common/perf/pfm.h"

#include <linux/perf_event.h>
#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The table of each model of core that has been asked for. The id of the first CPU is "". */
static struct known {
    char cpu[CPU_ID_SIZE];
    int result;
    event_table_t table;
} known[6];
static size_t known_count;
static event_table_t of_system;
static const char *problem = "";

void perf_vendor_forget(void) { known_count = 0; }
const char *perf_vendor_problem(void) { return problem; }

static event_folders_t folders(void) {
    return (event_folders_t){perf_host->config_folder, perf_host->data_folder};
}

static bool is_passing(int result) { return result == PAPI_ESYS || result == PAPI_ENOMEM; }

/* Intel's kinds of core share a table, and each of Arm's has its own. Returns false if the kind's
 * model is not known. */
static bool identify(const perf_pmu_t *kind, char cpu[CPU_ID_SIZE]) {
    *cpu = '\0';
    if (!kind || ascii_prefix(kind->name, "cpu")) return true;
    char path[2 * PERF_NAME_SIZE], text[PERF_FILE_SIZE];
    snprintf(path, sizeof path, PERF_PMU_FOLDER "/%s/cpus", kind->name);
    if (!perf_read_text(text, sizeof text, path) || !ascii_is_digit(*text)) return false;
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%ld/regs/identification/midr_el1",
             strtol(text, NULL, 10));
    uint64_t midr;
    if (!perf_read_text(text, sizeof text, path) || !perf_parse_number(text, &midr)) return false;
    cpu_id_of_midr(midr, cpu);
    return true;
}

static int find_table(const perf_pmu_t *kind, event_table_t **table) {
    char cpu[CPU_ID_SIZE];
    problem = "";
    if (perf_pfm_is_forced() || !identify(kind, cpu)) return PAPI_ENOEVNT;
    struct known *entry = known;
    while (entry < known + known_count && strcmp(entry->cpu, cpu) != 0) entry++;
    if (entry == known + PERF_LENGTH(known)) return PAPI_ENOEVNT;
    if (entry == known + known_count) {
        memcpy(entry->cpu, cpu, sizeof cpu);
        entry->result = event_table_find(folders(), *cpu ? cpu : NULL, &entry->table);
        known_count += !is_passing(entry->result);
    }
    problem = entry->table.problem;
    *table = &entry->table;
    return entry->result;
}

int perf_vendor_check_table(void) {
    event_table_t *table;
    return find_table(NULL, &table);
}

int perf_vendor_find(const perf_pmu_t *kind, const char *name, vendor_name_t *found) {
    event_table_t *table;
    int result = find_table(kind, &table);
    if (result == PAPI_OK) result = vendor_name_find(table, name, found);
    if (result != PAPI_OK) found->count = found->lacks_mask = 0;
    return result;
}

typedef struct {
    perf_vendor_filter_fn *accepts;
    const char *name;
    vendor_name_t *found;
    papi_emit_fn *emit;
    void *sink;
    int emitted; /* the library's answer, as against the table's */
} request_t;

enum { FOUND = 1 };

static int search_system_table(event_table_t *table, const char *pattern, void *context) {
    const request_t *request = context;
    if (strcmp(pattern, EVENT_TABLES_SYSTEM) != 0) return PAPI_OK;
    int result = vendor_name_find(table, request->name, request->found);
    for (size_t i = 0; result == PAPI_OK && i < request->found->count; i++)
        if (request->accepts(&request->found->rows[i])) result = FOUND;
    return result;
}

int perf_vendor_find_in_system(const char *name, perf_vendor_filter_fn *accepts,
                               vendor_name_t *found) {
    request_t request = {.accepts = accepts, .name = name, .found = found};
    int result = event_tables_visit(folders(), &of_system, search_system_table, &request);
    problem = of_system.problem;
    if (result != FOUND) found->count = 0;
    return result == FOUND ? PAPI_OK : result;
}

static int emit_row(const vendor_event_t *row, void *context) {
    request_t *request = context;
    if (!request->accepts(row)) return PAPI_OK;
    char description[VENDOR_TEXT_SIZE];
    vendor_event_describe(row, description);
    return request->emitted = request->emit(
               request->sink, &(papi_event_t){.name = row->name, .description = description});
}

static int end_listing(const request_t *request, int result) {
    if (request->emitted != PAPI_OK) return request->emitted;
    return is_passing(result) ? perf_fail(result, "%s", problem) : PAPI_OK;
}

int perf_vendor_list(const perf_pmu_t *kind, perf_vendor_filter_fn *accepts, papi_emit_fn *emit,
                     void *sink) {
    request_t request = {.accepts = accepts, .emit = emit, .sink = sink};
    event_table_t *table;
    int result = find_table(kind, &table);
    if (result == PAPI_OK) result = event_table_visit_by_topic(table, emit_row, &request);
    return end_listing(&request, result);
}

static int list_system_table(event_table_t *table, const char *pattern, void *request) {
    if (strcmp(pattern, EVENT_TABLES_SYSTEM) != 0) return PAPI_OK;
    return event_table_visit_by_topic(table, emit_row, request);
}

int perf_vendor_list_system(perf_vendor_filter_fn *accepts, papi_emit_fn *emit, void *sink) {
    request_t request = {.accepts = accepts, .emit = emit, .sink = sink};
    problem = of_system.problem;
    return end_listing(&request,
                       event_tables_visit(folders(), &of_system, list_system_table, &request));
}

/* A row may be only for devices whose `identifier` file matches a regular expression. */
static bool has_identifier(const vendor_event_t *row, const perf_pmu_t *pmu) {
    char pattern[256], anchored[sizeof pattern + 8], path[2 * PERF_NAME_SIZE], identifier[128];
    if (!vendor_flag(row->flags, "compat", pattern, sizeof pattern)) return true;
    snprintf(path, sizeof path, PERF_PMU_FOLDER "/%s/identifier", pmu->name);
    snprintf(anchored, sizeof anchored, "^(%s)$", pattern);
    regex_t expression;
    if (!perf_read_text(identifier, sizeof identifier, path) ||
        regcomp(&expression, anchored, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool matches = regexec(&expression, identifier, 0, NULL, 0) == 0;
    regfree(&expression);
    return matches;
}

bool perf_vendor_row_fits(const vendor_event_t *row, const perf_pmu_t *pmu) {
    if (!vendor_event_is_core(row))
        return !pmu->is_core && vendor_pmu_matches(row->pmu, pmu->name) && has_identifier(row, pmu);
    /* A model that can be hybrid has the PMU `cpu` where it has only performance cores. */
    return pmu->is_core &&
           (strcmp(row->pmu, "cpu") == 0 ||
            strcmp(row->pmu, strcmp(pmu->name, "cpu") == 0 ? "cpu_core" : pmu->name) == 0);
}

const vendor_event_t *perf_vendor_row_for(const vendor_name_t *found, const perf_pmu_t *pmu) {
    for (size_t i = 0; i < found->count; i++)
        if (perf_vendor_row_fits(&found->rows[i], pmu)) return &found->rows[i];
    return NULL;
}

/* From a flag such as "scale=64Bytes". */
static void take_scale(const vendor_event_t *row, perf_code_t *code) {
    char text[64], *unit;
    if (!vendor_flag(row->flags, "scale", text, sizeof text)) return;
    locale_t before = ascii_locale_begin();
    double scale = strtod(text, &unit);
    ascii_locale_end(before);
    if (!isfinite(scale) || scale <= 0) return;
    code->scale = scale;
    snprintf(code->unit, sizeof code->unit, "%.31s", unit);
}

static int encode_raw(const char *terms, perf_code_t *code) {
    *code = PERF_CODE_INIT;
    code->source = PERF_SOURCE_CORE;
    code->type = PERF_TYPE_RAW;
    code->exclude_guest = true;
    if (vendor_terms_encode(terms, code->config)) return PAPI_OK;
    return perf_fail(PAPI_ENOEVNT, "one of the terms %s is unknown, or its value does not fit",
                     terms);
}

int perf_vendor_encode(const vendor_name_t *found, const vendor_event_t *row, const perf_pmu_t *pmu,
                       perf_code_t *code) {
    char terms[VENDOR_ROW_SIZE + sizeof found->terms];
    snprintf(terms, sizeof terms, "%s%s", row->terms, found->terms);
    int result = pmu ? perf_pmu_encode(pmu, terms, code) : encode_raw(terms, code);
    if (result != PAPI_OK) return result;
    if (code->is_named)
        return perf_fail(PAPI_ENOEVNT, "`%s%s` names more than one event", row->name, found->terms);
    take_scale(row, code);
    return perf_modifiers_apply(found->modifiers, code);
}

/* Copies the first that is not valid, and returns whether there is one. */
static bool find_bad_modifier(const vendor_name_t *found, char bad[VENDOR_NAME_SIZE]) {
    perf_code_t unused = PERF_CODE_INIT;
    for (const char *item = found->modifiers; *item++; item += strlen(bad)) {
        snprintf(bad, VENDOR_NAME_SIZE, "%.*s", (int)strcspn(item, ":"), item);
        if (!perf_modifier_apply(bad, &unused)) return true;
    }
    return false;
}

bool perf_vendor_has_valid_modifiers(const vendor_name_t *found) {
    char bad[VENDOR_NAME_SIZE];
    return !find_bad_modifier(found, bad);
}

int perf_vendor_refuse_modifiers(const vendor_name_t *found) {
    char bad[VENDOR_NAME_SIZE] = "";
    find_bad_modifier(found, bad);
    const vendor_event_t *row = found->rows;
    return perf_fail(PAPI_ENOEVNT,
                     "`%s` is not a valid modifier of %s; these include :u, :k, :c=N, :i, :e and "
                     ":cpu=N. To combine masks, give their bits, as in %s/%s/",
                     bad, row->name, row->pmu, row->terms);
}
