/* The operations on sets. NVML's values run on by themselves, so there is no start or stop. */
#ifndef PLUGINS_NVML_SETS_H
#define PLUGINS_NVML_SETS_H

#include <papi_plugin.h>

int sets_open(papi_set_t *set);
void sets_close(papi_set_t *set);
int sets_read(papi_set_t *set, papi_sample_t *samples);
void sets_begin_interval(papi_set_t *set);
/* Sets the power limits whose values differ, and passes over the other events. */
int sets_write(papi_set_t *set, const long long *values);

#endif
