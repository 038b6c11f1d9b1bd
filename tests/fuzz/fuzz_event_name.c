/* Any name is accepted or refused, in each spelling, and an accepted one has valid modifiers. */
#include "common/perf/host.h"
#include "common/perf/names.h"
#include "common/perf/pfm.h"
#include "support/plugin_host.h"

#include <stdlib.h>
#include <string.h>

static void check(int result, const perf_code_t *code) {
    if (result > 0) abort();
    if (result != PAPI_OK) return;
    if (code->cpu < -1 || code->cpu >= PERF_MAX_CPUS || code->precise > 3) abort();
    if ((code->domain | code->domain_off) & ~PAPI_DOM_ALL) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    perf_host = &bare_host;
    char *name = strndup((const char *)data, size), text[PERF_DESCRIPTION_SIZE];
    const char *description;
    perf_code_t code;
    check(perf_name_parse(name, &code, &description), &code);
    check(perf_pfm_encode(PERF_PFM_CORE | PERF_PFM_KERNEL, name, &code, text), &code);
    check(perf_tracepoint_parse(name, &code), &code);
    free(name);
    return 0;
}
