/* The events that the kernel names for every CPU, under perf's names and libpfm4's. */
#include "common/ascii.h"
#include "common/perf/host.h"
#include "common/perf/names.h"

#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>

#define HARDWARE(id) PERF_SOURCE_CORE, PERF_COUNT_HW_##id, "HW_" #id
#define SOFTWARE(id) PERF_SOURCE_SOFTWARE, PERF_COUNT_SW_##id, "SW_" #id
#define KERNEL(id) PERF_SOURCE_KERNEL, PERF_COUNT_SW_##id, "SW_" #id

static const struct generic {
    perf_source_t source;
    unsigned config;
    const char *constant, *name, *alias, *description;
} generics[] = {
    {HARDWARE(CPU_CYCLES), "cpu-cycles", "cycles", "Core clock cycles."},
    {HARDWARE(INSTRUCTIONS), "instructions", NULL, "Instructions retired."},
    {HARDWARE(CACHE_REFERENCES), "cache-references", NULL,
     "Cache accesses, at a level that depends on the CPU."},
    {HARDWARE(CACHE_MISSES), "cache-misses", NULL,
     "Cache misses, at a level that depends on the CPU."},
    {HARDWARE(BRANCH_INSTRUCTIONS), "branch-instructions", "branches", "Branches retired."},
    {HARDWARE(BRANCH_MISSES), "branch-misses", NULL, "Mispredicted branches."},
    {HARDWARE(BUS_CYCLES), "bus-cycles", NULL, "Bus clock cycles."},
    {HARDWARE(STALLED_CYCLES_FRONTEND), "stalled-cycles-frontend", "idle-cycles-frontend",
     "Cycles in which the front end delivered nothing."},
    {HARDWARE(STALLED_CYCLES_BACKEND), "stalled-cycles-backend", "idle-cycles-backend",
     "Cycles in which the back end accepted nothing."},
    {HARDWARE(REF_CPU_CYCLES), "ref-cycles", NULL,
     "Cycles of a clock that does not follow the core's frequency."},
    {SOFTWARE(CPU_CLOCK), "cpu-clock", NULL, "Time on a CPU in every mode, by the CPU's clock."},
    {SOFTWARE(TASK_CLOCK), "task-clock", NULL, "Time that the thread ran, in every mode."},
    {SOFTWARE(PAGE_FAULTS), "page-faults", "faults", "Page faults."},
    {SOFTWARE(PAGE_FAULTS_MIN), "minor-faults", NULL, "Page faults served from memory."},
    {SOFTWARE(PAGE_FAULTS_MAJ), "major-faults", NULL, "Page faults that waited for a device."},
    {KERNEL(ALIGNMENT_FAULTS), "alignment-faults", NULL,
     "Unaligned accesses that the kernel carried out."},
    {SOFTWARE(EMULATION_FAULTS), "emulation-faults", NULL, "Instructions emulated by the kernel."},
    {KERNEL(CONTEXT_SWITCHES), "context-switches", "cs", "Context switches."},
    {KERNEL(CPU_MIGRATIONS), "cpu-migrations", "migrations", "Moves to another CPU."},
    /* Headers before Linux 5.13 lack its constant. */
    {PERF_SOURCE_KERNEL, 11, "SW_CGROUP_SWITCHES", "cgroup-switches", NULL,
     "Context switches to a task of another cgroup."},
};

/* In the order of the kernel's constants. */
static const struct {
    const char *prefix, *description;
} caches[] = {
    {"L1-dcache-", "The kernel's generic event for the level 1 data cache."},
    {"L1-icache-", "The kernel's generic event for the level 1 instruction cache."},
    {"LLC-", "The kernel's generic event for the last-level cache."},
    {"dTLB-", "The kernel's generic event for the data TLB."},
    {"iTLB-", "The kernel's generic event for the instruction TLB."},
    {"branch-", "The kernel's generic event for the branch predictor."},
    {"node-", "The kernel's generic event for memory; a miss goes to another NUMA node."},
};
static const char *const accesses[][2] = {
    {"loads", "load-misses"}, {"stores", "store-misses"}, {"prefetches", "prefetch-misses"}};

static void set_code(perf_code_t *code, perf_source_t source, uint32_t type, uint64_t config) {
    *code = PERF_CODE_INIT;
    code->source = source;
    code->type = type;
    code->config[0] = config;
    code->any_core = code->exclude_guest = source == PERF_SOURCE_CORE;
    if (type == PERF_TYPE_SOFTWARE && config <= PERF_COUNT_SW_TASK_CLOCK)
        memcpy(code->unit, "ns", sizeof "ns");
}

static const char *find_cache_event(const char *name, perf_code_t *code) {
    for (size_t cache = 0; cache < PERF_LENGTH(caches); cache++) {
        const char *rest = ascii_after(name, caches[cache].prefix);
        for (size_t access = 0; rest && access < PERF_LENGTH(accesses); access++)
            for (size_t miss = 0; miss < 2; miss++) {
                if (!ascii_equal(rest, accesses[access][miss])) continue;
                set_code(code, PERF_SOURCE_CORE, PERF_TYPE_HW_CACHE,
                         cache | access << 8 | miss << 16);
                return caches[cache].description;
            }
    }
    return NULL;
}

static const char *find_raw_event(const char *name, perf_code_t *code) {
    const char *digits = ascii_after(name, "r0x");
    if (!digits && !(digits = ascii_after(name, "r"))) return NULL;
    char number[2 + 16 + 1] = "0x";
    uint64_t config;
    if (!*digits || strlen(digits) > 16) return NULL;
    memcpy(number + 2, digits, strlen(digits) + 1);
    if (!perf_parse_number(number, &config)) return NULL;
    set_code(code, PERF_SOURCE_CORE, PERF_TYPE_RAW, config);
    return "A raw event of the CPU, as its manual numbers it.";
}

const char *perf_generic_find(const char *name, perf_code_t *code) {
    const char *constant = ascii_after(name, "PERF_COUNT_");
    for (const struct generic *event = generics; event < generics + PERF_LENGTH(generics);
         event++) {
        if (constant ? !ascii_equal(constant, event->constant)
                     : !ascii_equal(name, event->name) &&
                           !(event->alias && ascii_equal(name, event->alias)))
            continue;
        set_code(code, event->source,
                 event->source == PERF_SOURCE_CORE ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
                 event->config);
        return event->description;
    }
    const char *description = find_cache_event(name, code);
    return description ? description : find_raw_event(name, code);
}

static int emit_as_libpfm(const char *prefix, const char *name, const struct generic *event,
                          papi_emit_fn *emit, void *sink) {
    char text[64];
    int length = snprintf(text, sizeof text, "perf::%s%s", prefix, name);
    for (int i = (int)strlen("perf::"); i < length; i++) text[i] = (char)ascii_upper(text[i]);
    return emit(sink, &(papi_event_t){.name = text, .description = event->description});
}

int perf_software_list(papi_emit_fn *emit, void *sink) {
    int result = PAPI_OK;
    for (const struct generic *event = generics;
         !result && event < generics + PERF_LENGTH(generics); event++) {
        if (event->source == PERF_SOURCE_CORE) continue;
        result = emit_as_libpfm("PERF_COUNT_", event->constant, event, emit, sink);
        if (!result) result = emit_as_libpfm("", event->name, event, emit, sink);
        if (!result && event->alias) result = emit_as_libpfm("", event->alias, event, emit, sink);
    }
    return result;
}
