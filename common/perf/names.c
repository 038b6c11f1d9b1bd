#include "common/perf/names.h"

#include "common/ascii.h"
#include "common/perf/explain.h"
#include "common/perf/host.h"
#include "common/perf/pmu.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>

bool perf_name_split(const char *name, perf_pmu_name_t *parts) {
    if (snprintf(parts->text, sizeof parts->text, "%s", name) >= PERF_MAX_NAME) return false;
    char *rest = parts->text;
    parts->pmu = perf_trim(strsep(&rest, "/"));
    parts->terms = strsep(&rest, "/");
    parts->modifiers = rest;
    return rest && *parts->pmu && !strchr(rest, '/');
}

static int parse_pmu_event(const perf_pmu_name_t *parts, perf_code_t *code) {
    perf_pmu_t pmu;
    int result = perf_pmu_find_for_thread(parts->pmu, &pmu);
    if (result == PAPI_ENOEVNT && ascii_equal(parts->pmu, "cpu")) {
        size_t cores;
        if ((result = perf_pmu_cores(&pmu, 1, &cores)) != PAPI_OK) return result;
        if (cores == 0) return perf_fail(PAPI_ENOCNTR, "%s", perf_no_pmu_reason());
        return perf_fail(PAPI_ENOEVNT,
                         "this CPU has no PMU named cpu; write one from " PERF_PMU_FOLDER
                         ", as in %s/%s/",
                         pmu.name, parts->terms);
    }
    if (result != PAPI_OK) return result;
    if (pmu.is_uncore) return PAPI_ENOEVNT;
    result = perf_pmu_encode(&pmu, parts->terms, code);
    return result == PAPI_OK ? perf_modifiers_apply(parts->modifiers, code) : result;
}

/* Returns HW_BREAKPOINT_* bits, or 0 if the text is not made of r, w and x. */
static uint32_t parse_access(const char *text) {
    uint32_t access = 0;
    for (; *text && *text != ':'; text++) {
        const char *letter = strchr("rwx", *text | ' ');
        if (!letter) return 0;
        access |= *letter == 'r'   ? HW_BREAKPOINT_R
                  : *letter == 'w' ? HW_BREAKPOINT_W
                                   : HW_BREAKPOINT_X;
    }
    return access;
}

/* "ADDRESS[/LENGTH][:ACCESS][:MODIFIERS]" */
static int parse_breakpoint(char *text, perf_code_t *code) {
    *code = PERF_CODE_INIT;
    code->source = PERF_SOURCE_BREAKPOINT;
    code->type = PERF_TYPE_BREAKPOINT;
    char *length = strsep(&text, ":"), *address = strsep(&length, "/");
    uint32_t access = text ? parse_access(text) : 0;
    if (access) strsep(&text, ":");
    code->breakpoint_type = access ? access : HW_BREAKPOINT_RW;
    code->config[2] = HW_BREAKPOINT_LEN_4;
#ifdef __x86_64__
    if (access == HW_BREAKPOINT_X) code->config[2] = sizeof(long);
#endif
    if (!perf_parse_number(address, &code->config[1]) ||
        (length && !perf_parse_number(length, &code->config[2])))
        return perf_fail(PAPI_ENOEVNT, "write a breakpoint as mem:ADDRESS[/LENGTH][:rwx], such as "
                                       "mem:0x601040/8:w");
    return text ? perf_modifiers_apply(text, code) : PAPI_OK;
}

int perf_name_parse(const char *name, perf_code_t *code, const char **description) {
    const char *bare = ascii_after(name, "perf::");
    if (!bare) bare = ascii_after(name, "perf_raw::");
    if (!bare) bare = name;
    char copy[PERF_MAX_NAME], *rest = copy;
    if (snprintf(copy, sizeof copy, "%s", bare) >= PERF_MAX_NAME) return PAPI_ENOEVNT;
    const char *first = strsep(&rest, ":");
    if ((*description = perf_generic_find(first, code)))
        return rest ? perf_modifiers_apply(rest, code) : PAPI_OK;
    if (rest && ascii_equal(first, "mem")) {
        *description = "Accesses to an address, caught by a hardware breakpoint.";
        return parse_breakpoint(rest, code);
    }
    perf_pmu_name_t parts;
    if (perf_name_split(name, &parts)) {
        *description = "An event that the kernel describes in " PERF_PMU_FOLDER ".";
        return parse_pmu_event(&parts, code);
    }
    return PAPI_ENOEVNT;
}
