#include "common/perf/host.h"

const papi_host_t *perf_host;
static const char *served;

int perf_host_claim(const papi_host_t *host) {
    if (served)
        return host->fail(PAPI_EINVAL, "its library serves %s already; name a copy of the file",
                          served);
    perf_host = host;
    served = host->name;
    return PAPI_OK;
}

void perf_host_release(void) { served = NULL; }
