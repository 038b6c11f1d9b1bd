/* An event is QUANTITY[:device=GPU], QUANTITY:all, or PAPI's MODEL:device_N:QUANTITY. */
#ifndef PLUGINS_NVML_NAMES_H
#define PLUGINS_NVML_NAMES_H

#include <papi_plugin.h>

int names_list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit, void *sink);
int names_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink);

#endif
