/* A set of the host's is one set on each device that its events name. */
#ifndef PLUGINS_MIC_SETS_H
#define PLUGINS_MIC_SETS_H

#include <papi_plugin.h>

int set_open(papi_set_t *set);
int set_extend(papi_set_t *set, size_t first);
void set_close(papi_set_t *set);
int set_start(papi_set_t *set);
int set_stop(papi_set_t *set);
int set_read(papi_set_t *set, papi_sample_t *samples);

#endif
