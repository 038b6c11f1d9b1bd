#include "components/loader.h"

#include "base/error.h"
#include "base/lock.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/param.h>

static int open_and_copy(const char *path, papi_plugin_t *plugin) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) return failure(PAPI_ESYS, "cannot load the plugin: %s", dlerror());
    const papi_plugin_t *found = dlsym(library, "papi_plugin");
    if (!found)
        return failure(PAPI_ECMP, "%s is no plugin: it does not define `papi_plugin`", path);
    if (found->abi != PAPI_PLUGIN_ABI)
        return failure(PAPI_ECMP,
                       "%s is built for plugin ABI %u, and this library has ABI %d: rebuild it "
                       "with this installation's papi_plugin.h",
                       path, found->abi, PAPI_PLUGIN_ABI);

    papi_plugin_t copy = {0};
    memcpy(&copy, found, MIN(found->size, sizeof copy));
    if (!copy.init || !copy.list || copy.event_size < sizeof(const char *))
        return failure(PAPI_ECMP, "the descriptor in %s needs PAPI_PLUGIN_HEADER, init and list",
                       path);
    *plugin = copy;
    return PAPI_OK;
}

int loader_open(const char *path, papi_plugin_t *plugin) {
    unsigned held = lock_suspend(FOR_LOADER);
    int result = open_and_copy(path, plugin);
    lock_resume(FOR_LOADER, held);
    return result;
}
