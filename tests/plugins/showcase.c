/* A component for the tools' tests, with an event of each sort that they must print. It counts two
 * events at once, and serves the presets of the CPU "showcase" if it comes first. */
#include "common/ascii.h"

#include <papi_plugin.h>
#include <stdlib.h>
#include <string.h>

enum { COUNTERS = 2, REFUSED = 0, LEVEL = 1 };

/* A counter gains its id at each start. */
static const papi_event_t events[] = {
    {"APPLES", "Fruit that was picked", .id = 100},
    {"PEARS", "Other fruit", .id = 255, .units = "crates", .note = "Only ripe ones"},
    {"LINES", "Lines that were moved", .id = 32768, .units = "MiB", .scale = 0x1p-14},
    {"HEAT", "A level", .id = LEVEL, .kind = PAPI_KIND_GAUGE, .data_type = PAPI_DATATYPE_FP64},
    {"LOCKED", "Never opens", .id = REFUSED},
    {"CACHE", "Opens only with a mask", .id = REFUSED},
    {"ODD<&\">", "Not UTF-8: \xff, a control: \x01, and \xc3\xa9", .id = 7}};
static const papi_event_t masks[] = {{"CACHE:HIT", "Found at once", .id = 30},
                                     {"CACHE:MISS", "Fetched from afar", .id = REFUSED},
                                     {"LOCKED:k=0", "A modifier with which it opens", .id = 2}};

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    static const char *const cpus[] = {"showcase", NULL};
    (void)host;
    capabilities->flags = PAPI_CAN_THREAD | PAPI_CAN_LIST_MASKS;
    capabilities->counters = COUNTERS;
    capabilities->cpu_names = capabilities->pmu_names = cpus;
    return PAPI_OK;
}

static int list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                void *sink) {
    if (host->option(host, "unreachable", 0)) return host->fail(PAPI_ECMP, "the orchard is shut");
    size_t count = parent ? sizeof masks / sizeof *masks : sizeof events / sizeof *events;
    int result = PAPI_OK;
    for (size_t i = 0; i < count && result == PAPI_OK; i++)
        if (!parent || strncmp(masks[i].name, parent->name, strlen(parent->name)) == 0)
            result = emit(sink, parent ? &masks[i] : &events[i]);
    return result;
}

static int describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink) {
    (void)host;
    for (size_t i = 0; i < sizeof events / sizeof *events; i++)
        if (ascii_equal(name, events[i].name)) return emit(sink, &events[i]);
    for (size_t i = 0; i < sizeof masks / sizeof *masks; i++)
        if (ascii_equal(name, masks[i].name)) return emit(sink, &masks[i]);
    return PAPI_ENOEVNT;
}

static int open_set(papi_set_t *set) {
    if (set->count > COUNTERS) return set->host->fail(PAPI_ECNFLCT, "both baskets are full");
    for (size_t i = 0; i < set->count; i++)
        if (set->events[i]->id == REFUSED) return set->host->fail(PAPI_EPERM, "ask the gardener");
    set->state = calloc(1, sizeof(uint64_t));
    set->traits = PAPI_TRAIT_STILL_WHEN_STOPPED;
    return set->state ? PAPI_OK : set->host->fail(PAPI_ENOMEM, "out of memory");
}

static void close_set(papi_set_t *set) { free(set->state); }

static int start(papi_set_t *set) {
    ++*(uint64_t *)set->state;
    return PAPI_OK;
}

static int read_set(papi_set_t *set, papi_sample_t *samples) {
    static const double heat = 21.5;
    for (size_t i = 0; i < set->count; i++) {
        samples[i].value = set->events[i]->id * *(uint64_t *)set->state;
        if (set->events[i]->id == LEVEL) memcpy(&samples[i].value, &heat, sizeof heat);
    }
    return PAPI_OK;
}

static void diagnose(const papi_host_t *host, char *text, size_t size) {
    (void)host;
    strncpy(text, "The shed is locked.", size);
}

const papi_plugin_t papi_plugin = {
    PAPI_PLUGIN_HEADER,   .init = init,
    .list = list,         .describe = describe,
    .open = open_set,     .close = close_set,
    .start = start,       .read = read_set,
    .diagnose = diagnose, .option_names = (const char *const[]){"unreachable", NULL}};
