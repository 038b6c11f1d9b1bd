#include "plugins/slow.h"

#include <papi_plugin.h>
#include <string.h>
#include <unistd.h>

__attribute__((visibility("default"))) struct slow slow;

static const papi_event_t EVENTS[] = {
    {.name = "ONE"},
    {.name = "TWO"},
    {"BOTH", .formula = "N0 + N1", .terms = (const char *[]){"TWO", "ONE", NULL}}};

static void wait_while(const atomic_bool *is_held) {
    slow.waiting++;
    while (*is_held) usleep(1000);
    if (!slow.is_up) slow.was_used_after_fini = true;
    slow.waiting--;
}

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    (void)host;
    capabilities->flags = PAPI_CAN_BLOCK;
    slow.is_up = true;
    return PAPI_OK;
}

static void fini(const papi_host_t *host) {
    (void)host;
    slow.is_up = false;
}

static int list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                void *sink) {
    (void)host, (void)parent;
    return emit(sink, &EVENTS[0]);
}

static int describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink) {
    (void)host;
    if (strcmp(name, "ONE") == 0) wait_while(&slow.holds_describe);
    for (size_t i = 0; i < sizeof EVENTS / sizeof *EVENTS; i++)
        if (strcmp(name, EVENTS[i].name) == 0) return emit(sink, &EVENTS[i]);
    return PAPI_ENOEVNT;
}

static int open_set(papi_set_t *set) {
    (void)set;
    wait_while(&slow.holds_open);
    return PAPI_OK;
}

static int read_set(papi_set_t *set, papi_sample_t *samples) {
    for (size_t i = 0; i < set->count; i++) samples[i].value = 0;
    return PAPI_OK;
}

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, .init = init,         .fini = fini,
                                   .list = list,       .describe = describe, .open = open_set,
                                   .read = read_set};
