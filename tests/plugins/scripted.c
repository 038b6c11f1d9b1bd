/* A component whose readings the program sets: see tests/programs/regions.c. */
#include <papi_plugin.h>

enum { WORK, GOOD, LEVEL, REAL, BROKEN, HIGHEST, LOWEST, MEAN, COUNTERS };

__attribute__((visibility("default"))) papi_sample_t scripted_samples[COUNTERS];

static int64_t highest, lowest, sum, seen; /* in this interval */
static int blocks;

__attribute__((visibility("default"))) void scripted_see(int64_t value) {
    if (seen == 0 || value > highest) highest = value;
    if (seen++ == 0 || value < lowest) lowest = value;
    sum += value;
}

static void begin_interval(papi_set_t *set) {
    (void)set;
    sum = seen = 0;
}

static papi_sample_t of_interval(uint64_t id) {
    if (seen == 0) return PAPI_SAMPLE_UNAVAILABLE;
    return (papi_sample_t){.value = (uint64_t)(id == HIGHEST  ? highest
                                               : id == LOWEST ? lowest
                                                              : sum / seen)};
}

static const papi_event_t EVENTS[] = {
    {"WORK", .id = WORK, .units = "kB", .scale = 0.5},
    {"GOOD", .id = GOOD},
    {"LEVEL", .id = LEVEL, .kind = PAPI_KIND_GAUGE},
    {"REAL", .id = REAL, .data_type = PAPI_DATATYPE_FP64},
    {"BROKEN", .id = BROKEN}, /* unless it is 0 */
    {"HIGHEST", .id = HIGHEST, .kind = PAPI_KIND_MAXIMUM},
    {"LOWEST", .id = LOWEST, .kind = PAPI_KIND_MINIMUM},
    {"MEAN", .id = MEAN, .kind = PAPI_KIND_INTERVAL},
    {"WASTE", .formula = "max(0, N0 - N1)", .terms = (const char *[]){"WORK", "GOOD", NULL}},
    {"GOOD_PERC", .units = "%", .kind = PAPI_KIND_GAUGE, .data_type = PAPI_DATATYPE_FP64,
     .formula = "100 * N0 / max(N1, 1)", .terms = (const char *[]){"GOOD", "WORK", NULL}}};

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    int status = host->option_flag(host, "blocks", &blocks);
    capabilities->flags =
        PAPI_CAN_THREAD | PAPI_CAN_MULTIPLEX | (blocks ? PAPI_CAN_BLOCK_IN_READ : 0);
    return status;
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
        uint64_t id = set->events[i]->id;
        samples[i] = id >= HIGHEST ? of_interval(id) : scripted_samples[id];
        if (id == BROKEN && samples[i].value)
            return set->host->fail(PAPI_ESYS, "the device is gone");
    }
    return PAPI_OK;
}

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, .init = init, .list = list, .read = read_set,
                                   .begin_interval = begin_interval};
