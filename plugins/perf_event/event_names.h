/* The component's event names. */
#ifndef PLUGINS_PERF_EVENT_EVENT_NAMES_H
#define PLUGINS_PERF_EVENT_EVENT_NAMES_H

#include <papi_plugin.h>

int event_names_list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                     void *sink);
int event_names_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink);
int event_names_describe_for_preset(const papi_host_t *host, const char *name, papi_emit_fn *emit,
                                    void *sink);

#endif
