/* A component whose readings the program sets: see tests/programs/regions.c. */
#include <papi_plugin.h>

enum { WORK, GOOD, LEVEL, REAL, BROKEN, COUNTERS };

__attribute__((visibility("default"))) papi_sample_t scripted_samples[COUNTERS];

static const papi_event_t EVENTS[] = {
    {"WORK", .id = WORK, .units = "kB", .scale = 0.5},
    {"GOOD", .id = GOOD},
    {"LEVEL", .id = LEVEL, .kind = PAPI_KIND_GAUGE},
    {"REAL", .id = REAL, .data_type = PAPI_DATATYPE_FP64},
    {"BROKEN", .id = BROKEN}, /* unless it is 0 */
    {"WASTE", .formula = "max(0, N0 - N1)", .terms = (const char *[]){"WORK", "GOOD", NULL}},
    {"GOOD_PERC", .units = "%", .kind = PAPI_KIND_GAUGE, .data_type = PAPI_DATATYPE_FP64,
     .formula = "100 * N0 / max(N1, 1)", .terms = (const char *[]){"GOOD", "WORK", NULL}}};

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    (void)host;
    capabilities->flags = PAPI_CAN_THREAD | PAPI_CAN_MULTIPLEX;
    return PAPI_OK;
}

static int list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                void *sink) {
    (void)host, (void)parent;
    int status = PAPI_OK;
    for (size_t i = 0; status == PAPI_OK && i < sizeof EVENTS / sizeof *EVENTS; i++)
        status = emit(sink, &EVENTS[i]);
    return status;
}

static int read_set(papi_set_t *set, papi_sample_t *samples) {
    for (size_t i = 0; i < set->count; i++) {
        samples[i] = scripted_samples[set->events[i]->id];
        if (set->events[i]->id == BROKEN && samples[i].value)
            return set->host->fail(PAPI_ESYS, "the device is gone");
    }
    return PAPI_OK;
}

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, .init = init, .list = list,
                                   .read = read_set};
