/* PAPI_get_hardware_info. The work is in a module of its own, so that only a program that asks
 * loads hwloc. */
#include "base/error.h"
#include "base/lock.h"
#include "base/paths.h"
#include "machine/frequency.h"
#include "topology/topology.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static int describe_hardware(PAPI_hw_info_t *info) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/private/topology.so", paths_plugin_folder());
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    __typeof__(topology_describe) *describe = module ? dlsym(module, "topology_describe") : NULL;
    if (!describe)
        return failure(PAPI_ESYS,
                       "cannot describe the hardware: %s; check that hwloc 2 is installed and "
                       "that this installation is complete",
                       dlerror());
    int status = describe(info, NULL, error_record);
    if (status != PAPI_OK) return status;
    info->cpu_max_mhz = info->clock_mhz = (int)(machine_max_hertz() / 1000000);
    info->cpu_min_mhz = (int)(machine_min_hertz() / 1000000);
    info->mhz = (float)info->cpu_max_mhz;
    return PAPI_OK;
}

static PAPI_hw_info_t hardware;
static _Atomic bool described;

static void describe_quietly(void) {
    error_mute();
    described = describe_hardware(&hardware) == PAPI_OK;
    error_unmute();
}

/* The first attempt is outside the lock, so that it can overlap with another thread's init. After a
 * failure each caller tries again, and so gets the reason. */
const PAPI_hw_info_t *PAPI_get_hardware_info(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe_quietly);
    if (described) return &hardware;
    lock_acquire();
    if (!described) described = describe_hardware(&hardware) == PAPI_OK;
    lock_release();
    return described ? &hardware : NULL;
}
