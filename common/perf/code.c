#include "common/perf/code.h"

#include "common/perf/host.h"
#include "common/perf/pmu.h"

#include <linux/perf_event.h>
#include <stdlib.h>

const perf_code_t perf_dummy_code = {.source = PERF_SOURCE_SOFTWARE,
                                     .type = PERF_TYPE_SOFTWARE,
                                     .config = {PERF_COUNT_SW_DUMMY},
                                     .cpu = -1};

perf_code_t perf_code_on_kind(const perf_code_t *code, const perf_pmu_t *kind) {
    perf_code_t own = *code;
    if (!kind || own.source != PERF_SOURCE_CORE) return own;
    if (own.type == PERF_TYPE_HARDWARE || own.type == PERF_TYPE_HW_CACHE)
        own.config[0] |= (uint64_t)kind->type << 32;
    else
        own.type = kind->type;
    return own;
}

static struct kept {
    struct kept *next;
    perf_code_t code;
} * kept_codes;

int perf_code_emit(const perf_code_t *code, papi_event_t event, papi_emit_fn *emit, void *sink) {
    struct kept *kept = malloc(sizeof *kept);
    if (!kept) return perf_fail_no_memory();
    *kept = (struct kept){kept_codes, *code};
    kept_codes = kept;
    event.id = (uintptr_t)&kept->code;
    event.scale = code->scale;
    event.case_matters = code->case_matters;
    if (*code->unit) event.units = kept->code.unit;
    if (code->snapshot) event.kind = PAPI_KIND_GAUGE;
    return emit(sink, &event);
}

void perf_codes_free(void) {
    while (kept_codes) {
        struct kept *next = kept_codes->next;
        free(kept_codes);
        kept_codes = next;
    }
}
