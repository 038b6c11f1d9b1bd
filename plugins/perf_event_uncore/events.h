/* The names of uncore events: sysfs's, the vendor's, libpfm4's, and the portable ones of
 * share/papi/uncore. */
#ifndef PLUGINS_PERF_EVENT_UNCORE_EVENTS_H
#define PLUGINS_PERF_EVENT_UNCORE_EVENTS_H

#include "common/perf/catalog.h"
#include "perf_event_uncore/boxes.h"

/* The payload of an event that the kernel counts: the sum of these parts. */
typedef struct {
    size_t count;
    struct part {
        const box_t *box;
        perf_code_t code;
    } parts[];
} parts_t;

/* Chooses the portable definitions that this machine's boxes can count. */
int events_load(void);
void events_forget(void);

/* The plugin's operations. */
int events_list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                void *sink);
int events_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink);

#endif
