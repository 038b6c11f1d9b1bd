/* An event is LIBRARY::EVENT. A recorder also has :CNT, :MIN, :Q1, :MED, :Q3 and :MAX, and the last
 * five have :VALUE. One that is not registered yet may have :level and :fp64, to say what it will
 * be. */
#ifndef PLUGINS_SDE_NAMES_H
#define PLUGINS_SDE_NAMES_H

#include <papi_plugin.h>

int names_list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit, void *sink);
int names_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink);

#endif
