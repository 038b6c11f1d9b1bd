#include "perf_event/vendor_names.h"

#include "common/ascii.h"
#include "common/perf/host.h"
#include "common/perf/names.h"
#include "common/perf/pfm.h"

#include <stdio.h>
#include <string.h>

/* Too large for the stack of a user's thread. */
static vendor_name_t name_found;
static struct {
    char description[VENDOR_TEXT_SIZE], note[VENDOR_TEXT_SIZE], formula[3 * MAX_CORE_KINDS + 1];
    char names[MAX_CORE_KINDS][PERF_MAX_NAME];
    const char *terms[MAX_CORE_KINDS + 1];
} texts;

/* Only a hybrid CPU can need more than one table. */
static const perf_pmu_t *kind_to_ask(const perf_pmu_t *pmu) {
    return machine.core_kinds > 1 ? pmu : NULL;
}

static int look_up(const perf_pmu_t *pmu, const char *name) {
    int result = perf_vendor_find(kind_to_ask(pmu), name, &name_found);
    if (result == PAPI_ESYS || result == PAPI_ENOMEM)
        return perf_fail(result, "%s", perf_vendor_problem());
    if (result != PAPI_OK && result != PAPI_ENOEVNT) return VENDOR_TABLE_IS_UNUSABLE;
    if (name_found.count == 0 || !vendor_event_is_core(name_found.rows)) return VENDOR_LACKS_NAME;
    return perf_vendor_has_valid_modifiers(&name_found) ? PAPI_OK : VENDOR_LACKS_MODIFIER;
}

int vendor_names_refuse(int result) {
    if (result == VENDOR_LACKS_MODIFIER) return perf_vendor_refuse_modifiers(&name_found);
    return perf_fail(PAPI_ENOEVNT, "%s", perf_vendor_problem());
}

static void describe(const char *name, const vendor_event_t *row, vendor_found_t *found) {
    vendor_event_t fuller = *row;
    char of_libpfm[PERF_DESCRIPTION_SIZE];
    if (!*row->description && perf_pfm_describe(name, of_libpfm)) fuller.description = of_libpfm;
    vendor_event_describe(&fuller, texts.description);
    vendor_event_note(row, texts.note);
    found->event =
        (papi_event_t){.name = name, .description = texts.description, .note = texts.note};
}

static int encode(const char *name, const perf_pmu_t *pmu, vendor_found_t *found) {
    const vendor_event_t *row = pmu ? perf_vendor_row_for(&name_found, pmu) : name_found.rows;
    if (!row)
        return perf_fail(PAPI_ENOEVNT, "%s is an event of %s, and not of %s", name_found.rows->name,
                         name_found.rows->pmu, pmu->name);
    describe(name, row, found);
    return perf_vendor_encode(&name_found, row, pmu, &found->code);
}

static int find_on(const perf_pmu_t *pmu, const char *name, vendor_found_t *found) {
    int result = look_up(pmu, name);
    return result == PAPI_OK ? encode(name, pmu, found) : result;
}

static bool is_same_encoding(const perf_code_t *one, const perf_code_t *other) {
    return memcmp(one->config, other->config, sizeof one->config) == 0;
}

static void add_to_sum(const perf_pmu_t *pmu, size_t position) {
    snprintf(texts.names[position], PERF_MAX_NAME, "%.64s/%.200s%.400s/%.300s", pmu->name,
             name_found.rows->name, name_found.terms, name_found.modifiers);
    texts.terms[position] = texts.names[position];
    texts.terms[position + 1] = NULL;
    size_t used = position ? strlen(texts.formula) : 0;
    snprintf(texts.formula + used, sizeof texts.formula - used, "%sN%c", used ? "+" : "",
             (char)('0' + position));
}

/* One encoding for all kinds is one event, which can overflow. Different ones make a sum. */
static int find_on_every_kind(const char *name, vendor_found_t *found) {
    size_t count = 0;
    bool is_uniform = true;
    for (const perf_pmu_t *pmu = machine.cores; pmu < machine.cores + machine.core_kinds; pmu++) {
        int result = look_up(pmu, name);
        if (result == VENDOR_LACKS_NAME || (!result && !perf_vendor_row_for(&name_found, pmu)))
            continue;
        perf_code_t earlier = count ? found->code : PERF_CODE_INIT;
        if (result == PAPI_OK) result = encode(name, pmu, found);
        if (result != PAPI_OK) return result;
        /* Of a name with :cpu=N, only that CPU's kind can count anything. */
        if (found->code.cpu >= 0 &&
            perf_cpus_has(&machine.cpus[pmu - machine.cores], found->code.cpu))
            return PAPI_OK;
        is_uniform &= count == 0 || is_same_encoding(&earlier, &found->code);
        add_to_sum(pmu, count++);
    }
    if (count == 0) return VENDOR_LACKS_NAME;
    found->code.any_core = is_uniform && count == machine.core_kinds;
    if (count == 1 || found->code.any_core) return PAPI_OK;
    snprintf(texts.description, sizeof texts.description,
             "The sum of the vendor's events of this name on %zu kinds of core.", count);
    found->event.formula = texts.formula;
    found->event.terms = texts.terms;
    return PAPI_OK;
}

/* libpfm4 says which PMU a name such as skx::UOPS_ISSUED:ANY is for, and the table how to encode
 * it. */
static int find_with_prefix(const char *name, const char *rest, vendor_found_t *found) {
    uint32_t type;
    if (!perf_pfm_core_type(name, &type)) return VENDOR_LACKS_NAME;
    const perf_pmu_t *pmu = machine.core_kinds == 1 ? machine.cores : NULL;
    for (size_t i = 0; i < machine.core_kinds; i++)
        if (machine.cores[i].type == type) pmu = &machine.cores[i];
    int result = pmu ? look_up(pmu, rest) : VENDOR_LACKS_NAME;
    if (result != PAPI_OK) return result;
    return perf_vendor_row_for(&name_found, pmu) ? encode(name, pmu, found) : VENDOR_LACKS_NAME;
}

static int find_bare(const char *name, vendor_found_t *found) {
    if (machine.core_kinds > 1) return find_on_every_kind(name, found);
    return find_on(machine.core_kinds ? machine.cores : NULL, name, found);
}

/* The table is not read for a name that the kernel's files explain. */
static int find_with_slashes(const char *name, const perf_pmu_name_t *parts,
                             vendor_found_t *found) {
    perf_pmu_t pmu;
    int result = perf_pmu_find_for_thread(parts->pmu, &pmu);
    if (result == PAPI_OK)
        return pmu.is_core && !perf_pmu_knows_names(&pmu, parts->terms) ? find_on(&pmu, name, found)
                                                                        : VENDOR_LACKS_NAME;
    if (result != PAPI_ENOEVNT) return result;
    if (ascii_equal(parts->pmu, "cpu")) return VENDOR_LACKS_NAME;
    result = look_up(machine.cores, name);
    return result == PAPI_OK && !*name_found.pmu ? find_bare(name, found)
           : result == PAPI_OK                   ? VENDOR_LACKS_NAME
                                                 : result;
}

int vendor_names_find(const char *name, vendor_found_t *found) {
    const char *colons = strstr(name, "::");
    perf_pmu_name_t parts;
    if (colons) return find_with_prefix(name, colons + 2, found);
    return perf_name_split(name, &parts) ? find_with_slashes(name, &parts, found)
                                         : find_bare(name, found);
}

static const perf_pmu_t *listed_kind;

static bool is_of_listed_kind(const vendor_event_t *row) {
    return perf_vendor_row_fits(row, listed_kind);
}

static bool is_of_any_kind(const vendor_event_t *row) {
    for (size_t i = 0; i < machine.core_kinds; i++)
        if (perf_vendor_row_fits(row, &machine.cores[i])) return true;
    return false;
}

int vendor_names_list(papi_emit_fn *emit, void *sink) {
    if (machine.core_kinds == 0) return PAPI_OK;
    if (machine.core_kinds == 1 || ascii_prefix(machine.cores->name, "cpu"))
        return perf_vendor_list(NULL, is_of_any_kind, emit, sink);
    int result = PAPI_OK;
    for (size_t i = 0; !result && i < machine.core_kinds; i++) {
        listed_kind = &machine.cores[i];
        result = perf_vendor_list(listed_kind, is_of_listed_kind, emit, sink);
    }
    return result;
}

void vendor_names_explain_unknown(const papi_host_t *host, const char *name, char *text,
                                  size_t size) {
    (void)host;
    perf_pmu_name_t parts;
    bool is_of_other_pmu = perf_name_split(name, &parts) && !ascii_prefix(parts.pmu, "cpu") &&
                           !ascii_prefix(parts.pmu, "armv") && !strchr(name, '.');
    if (is_of_other_pmu || ascii_prefix(name, "PAPI_") || ascii_prefix(name, "perf::")) return;
    int result = perf_vendor_find(kind_to_ask(machine.cores), name, &name_found);
    const vendor_event_t *row = name_found.rows;
    if (result != PAPI_OK) {
        if (result != PAPI_ENOEVNT || machine.core_kinds > 0)
            snprintf(text, size, "%s", perf_vendor_problem());
    } else if (name_found.count > 0 && !vendor_event_is_core(row)) {
        snprintf(text, size,
                 "%s is an event of %s, for the component perf_event_uncore; `papi_native_avail -e "
                 "perf_event_uncore:::%s` says what that lacks",
                 row->name, row->pmu, row->name);
    } else if (name_found.count == 0 && name_found.lacks_mask) {
        snprintf(text, size,
                 "the vendor's event needs a mask; `papi_native_avail -i %.100s.` lists them",
                 name);
    }
}
