#include "perf_event/implemented.h"

#include "common/ascii.h"
#include "common/perf/names.h"
#include "perf_event/machine.h"

#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>

/* Every kernel names events 1 to 0x30 if the PMU has them, but for the one that chains counters. */
static const uint64_t ALWAYS_NAMED = ((UINT64_C(1) << 0x31) - 2) & ~(UINT64_C(1) << 0x1e);

static int add_named_event(const char *event, void *named) {
    char file[PERF_MAX_NAME], terms[64];
    snprintf(file, sizeof file, "events/%s", event);
    if (perf_pmu_read(&machine.cores[0], file, terms, sizeof terms) != PAPI_OK) return PAPI_ESYS;
    const char *digits = ascii_after(terms, "event=");
    unsigned long number = digits ? strtoul(digits, NULL, 0) : 0;
    if (number < 64) *(uint64_t *)named |= UINT64_C(1) << number;
    return PAPI_OK;
}

bool is_known_to_be_unimplemented(const perf_code_t *code) {
    static uint64_t named;
    const perf_pmu_t *pmu = &machine.cores[0];
    uint64_t number = code->config[0];
    if (machine.core_kinds != 1 || !ascii_after(pmu->name, "armv") ||
        (code->type != PERF_TYPE_RAW && code->type != pmu->type) || number >= 64 ||
        !(ALWAYS_NAMED >> number & 1))
        return false;
    if (!named && perf_pmu_visit_events(pmu, add_named_event, &named) != PAPI_OK) named = 0;
    return named && !(named >> number & 1);
}
