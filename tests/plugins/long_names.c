/* Events PART_1, PART_10 and PART_100, and a mask of each. The last two have names too long for
 * PAPI_event_code_to_name. Each is a level that reads as its number. */
#include <papi_plugin.h>
#include <stdio.h>

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    (void)host;
    capabilities->flags = PAPI_CAN_LIST_MASKS;
    return PAPI_OK;
}

static int list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                void *sink) {
    (void)host;
    char name[PAPI_HUGE_STR_LEN];
    if (parent) {
        snprintf(name, sizeof name, "%s:NEEDLE", parent->name);
        return emit(sink, &(papi_event_t){name, .id = parent->id, .kind = PAPI_KIND_GAUGE});
    }
    int status = PAPI_OK;
    for (unsigned number = 1, width = 1; status == PAPI_OK && number <= 100; number *= 10) {
        snprintf(name, sizeof name, "PART_%0*u", (int)width, number);
        status = emit(sink, &(papi_event_t){name, .id = number, .kind = PAPI_KIND_GAUGE});
        width += 400;
    }
    return status;
}

static int read_set(papi_set_t *set, papi_sample_t *samples) {
    for (size_t i = 0; i < set->count; i++) samples[i].value = set->events[i]->id;
    return PAPI_OK;
}

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, .init = init, .list = list,
                                   .read = read_set};
