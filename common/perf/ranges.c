#include "common/perf/ranges.h"

#include "common/perf/files.h"

#include <stdlib.h>
#include <string.h>

static bool take_number(const char **text, unsigned limit, unsigned long *number) {
    *text += strspn(*text, " ");
    if (**text < '0' || **text > '9') return false;
    char *end;
    *number = strtoul(*text, &end, 10);
    *text = end + strspn(end, " ");
    return *number < limit;
}

bool perf_ranges_parse(const char *text, uint64_t *bits, unsigned limit) {
    memset(bits, 0, limit / 8);
    if (!*text) return true;
    do {
        unsigned long first, last;
        if (!take_number(&text, limit, &first)) return false;
        last = first;
        if (*text == '-' && (text++, !take_number(&text, limit, &last))) return false;
        if (last < first) return false;
        for (; first <= last; first++) bits[first / 64] |= 1ULL << first % 64;
    } while (*text++ == ',');
    return text[-1] == '\0';
}

bool perf_cpus_parse(const char *text, perf_cpus_t *cpus) {
    return perf_ranges_parse(text, cpus->bits, PERF_MAX_CPUS);
}

bool perf_cpus_online(perf_cpus_t *cpus) {
    char text[PERF_FILE_SIZE];
    return perf_read_text(text, sizeof text, "/sys/devices/system/cpu/online") &&
           perf_cpus_parse(text, cpus);
}

bool perf_cpus_has(const perf_cpus_t *cpus, int cpu) {
    return cpu >= 0 && cpu < PERF_MAX_CPUS && (cpus->bits[cpu / 64] >> cpu % 64 & 1);
}

int perf_cpus_next(const perf_cpus_t *cpus, int after) {
    for (int cpu = after + 1; cpu < PERF_MAX_CPUS; cpu++)
        if (perf_cpus_has(cpus, cpu)) return cpu;
    return -1;
}
