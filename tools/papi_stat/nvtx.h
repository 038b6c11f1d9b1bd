/* --nvtx: the command counts its own NVTX ranges as regions, and papi_stat only starts it. */
#ifndef TOOLS_PAPI_STAT_NVTX_H
#define TOOLS_PAPI_STAT_NVTX_H

#include "papi_stat/meter.h"

_Noreturn void run_with_nvtx(const struct meter_settings *settings, char **command);

#endif
