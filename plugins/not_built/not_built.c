/* Is installed in place of a plugin whose headers configure did not find. The manifest is then the
 * same everywhere, and users are told what is missing. */
#include <papi_plugin.h>

static int init(const papi_host_t *host, __attribute__((unused)) papi_capabilities_t *able) {
    return host->fail(PAPI_ENOSUPP,
                      "this installation was built without NVIDIA's headers for %s; run configure "
                      "again with PAPI_CUDA_ROOT set to a CUDA toolkit that has them",
                      host->name);
}

static int list(__attribute__((unused)) const papi_host_t *host,
                __attribute__((unused)) const papi_event_t *parent,
                __attribute__((unused)) papi_emit_fn *emit, __attribute__((unused)) void *sink) {
    return PAPI_OK;
}

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, .init = init, .list = list};
