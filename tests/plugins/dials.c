/* A device's component for the mic tests. Its readings are the numbers in the file that the
 * variable DIALS names: WORK, GOOD, JOULES and HEAT, which is unavailable while it is negative.
 * MANY_* are there to make the listing long. */
#include <papi_plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORK, GOOD, JOULES, HEAT, DIALS, MANY = 1500 };

static const papi_event_t EVENTS[] = {
    {"WORK", "Work that was done.", .id = WORK, .units = "kB", .scale = 0.5, .note = "Roughly."},
    {"GOOD", .id = GOOD},
    {"JOULES", .id = JOULES, .data_type = PAPI_DATATYPE_FP64},
    {"HEAT", .id = HEAT, .kind = PAPI_KIND_GAUGE, .data_type = PAPI_DATATYPE_FP64},
    {"GOOD_PERC", .kind = PAPI_KIND_GAUGE, .data_type = PAPI_DATATYPE_FP64,
     .formula = "100 * N0 / max(N1, 1)", .terms = (const char *[]){"GOOD", "WORK", NULL}},
    {"PEAK", .id = GOOD, .kind = PAPI_KIND_MAXIMUM},
    {"LOCKED", .id = DIALS},
    {"GOOD_AND_LOCKED", .formula = "N0 + N1", .terms = (const char *[]){"GOOD", "LOCKED", NULL}}};

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    (void)host;
    capabilities->flags = PAPI_CAN_LIST_MASKS;
    puts("a plugin that chatters on standard output");
    fflush(stdout);
    return PAPI_OK;
}

static int list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                void *sink) {
    (void)host;
    char name[64];
    if (parent) {
        snprintf(name, sizeof name, "%s:HALF", parent->name);
        return emit(sink, &(papi_event_t){name, "One half.", .id = parent->id});
    }
    int status = PAPI_OK;
    for (size_t i = 0; status == PAPI_OK && i < sizeof EVENTS / sizeof *EVENTS; i++)
        status = emit(sink, &EVENTS[i]);
    for (int i = 0; status == PAPI_OK && i < MANY; i++) {
        snprintf(name, sizeof name, "MANY_%d_", i);
        status = emit(sink, &(papi_event_t){name, .id = WORK});
    }
    return status;
}

static int open_set(papi_set_t *set) {
    for (size_t i = 0; i < set->count; i++)
        if (set->events[i]->id == DIALS) return set->host->fail(PAPI_EPERM, "this dial is locked");
    return PAPI_OK;
}

static int read_set(papi_set_t *set, papi_sample_t *samples) {
    char line[256] = "", *next = line;
    const char *path = getenv("DIALS");
    FILE *file = path ? fopen(path, "re") : NULL;
    if (!file) return set->host->fail(PAPI_ESYS, "the dials are gone");
    next = fgets(line, sizeof line, file) ? line : "";
    fclose(file);
    uint64_t values[DIALS];
    for (int i = WORK; i <= GOOD; i++) values[i] = strtoull(next, &next, 10);
    for (int i = JOULES; i <= HEAT; i++) memcpy(&values[i], &(double){strtod(next, &next)}, 8);
    for (size_t i = 0; i < set->count; i++) {
        samples[i].value = values[set->events[i]->id];
        if (set->events[i]->id == HEAT && (int64_t)values[HEAT] < 0)
            samples[i] = PAPI_SAMPLE_UNAVAILABLE;
    }
    return PAPI_OK;
}

static void begin_interval(papi_set_t *set) { (void)set; }

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, .init = init,
                                   .list = list,       .open = open_set,
                                   .read = read_set,   .begin_interval = begin_interval};
