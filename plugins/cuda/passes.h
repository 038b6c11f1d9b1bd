/* Kernels are never replayed, so a set's events on each device must fit in one pass. */
#ifndef PLUGINS_CUDA_PASSES_H
#define PLUGINS_CUDA_PASSES_H

#include <papi_plugin.h>

/* Fails with PAPI_EMULPASS, and says what would fit. */
int passes_check(const papi_set_t *set);

#endif
