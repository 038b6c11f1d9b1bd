/* The operations on sets. The library shares an open one among threads, and makes one call at a
 * time. It keeps its devices' counters from open to close, so that a restart is cheap. */
#ifndef PLUGINS_CUDA_SETS_H
#define PLUGINS_CUDA_SETS_H

#include <papi_plugin.h>

int sets_check(const papi_set_t *set);
int sets_open(papi_set_t *set);
void sets_close(papi_set_t *set);
int sets_start(papi_set_t *set);
int sets_stop(papi_set_t *set);
int sets_read(papi_set_t *set, papi_sample_t *samples);
void sets_begin_interval(papi_set_t *set);

#endif
