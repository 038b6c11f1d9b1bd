/* The devices' events, under the names DEVICE:EVENT. DEVICE alone describes the device. */
#ifndef PLUGINS_MIC_DEVICE_EVENTS_H
#define PLUGINS_MIC_DEVICE_EVENTS_H

#include <papi_plugin.h>

int device_events_list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                       void *sink);
int device_events_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit,
                           void *sink);

#endif
