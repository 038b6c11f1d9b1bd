/* An event is Nsight's METRIC.STAT[.SUBMETRIC], PAPI's METRIC[.SUBMETRIC][:stat=STAT] or a preset.
 * Each may have :device=GPU, and a metric may have :fp64. */
#ifndef PLUGINS_CUDA_NAMES_H
#define PLUGINS_CUDA_NAMES_H

#include <papi_plugin.h>

/* Lists metrics, and the two qualifiers as their masks. The forms are some 40 times as many. */
int names_list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit, void *sink);
int names_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink);

#endif
