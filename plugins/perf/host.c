#include "perf/host.h"

const papi_host_t *perf_host;
