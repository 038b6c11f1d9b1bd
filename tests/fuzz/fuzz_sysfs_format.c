/* A format keeps every bit of a value that fits, and a list of CPUs is walked to its end. */
#include "common/perf/pmu.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    for (int width = 0; width < 64; width += 3) {
        uint64_t config[4] = {0};
        bool fits = perf_format_apply(text, (1ULL << width) - 1, config) == PERF_FORMAT_OK;
        int kept = __builtin_popcountll(config[0] | config[1] | config[2] | config[3]);
        if (kept != (fits ? width : 0)) abort();
    }
    perf_cpus_t cpus;
    if (perf_cpus_parse(text, &cpus))
        for (int cpu = -1; (cpu = perf_cpus_next(&cpus, cpu)) >= 0;)
            if (!perf_cpus_has(&cpus, cpu)) abort();
    free(text);
    return 0;
}
