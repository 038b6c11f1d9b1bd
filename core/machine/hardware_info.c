/* PAPI_get_hardware_info. The work is in a module of its own, so that only a program that asks
 * loads hwloc. */
#include "machine/hardware_info.h"

#include "base/error.h"
#include "base/lock.h"
#include "base/paths.h"
#include "common/topology/topology.h"
#include "machine/frequency.h"

#include <dlfcn.h>
#include <papillon.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static _Atomic(__typeof__(topology_describe) *) describe;

static int load_module(void) {
    if (describe) return PAPI_OK;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/private/topology.so", paths_plugin_folder());
    lock_acquire();
    unsigned held = lock_suspend(FOR_LOADER);
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (module) describe = dlsym(module, "topology_describe");
    int status =
        describe ? PAPI_OK
                 : failure(PAPI_ESYS,
                           "cannot describe the hardware: %s; check that hwloc 2 is installed and "
                           "that this installation is complete",
                           dlerror());
    lock_resume(FOR_LOADER, held);
    lock_release();
    return status;
}

void machine_load_topology(void) {
    papillon_mute_errors();
    load_module();
    papillon_unmute_errors();
}

static int describe_hardware(PAPI_hw_info_t *info) {
    int status = atomic_load(&describe)(info, NULL, papillon_fail);
    if (status != PAPI_OK) return status;
    info->cpu_max_mhz = info->clock_mhz = (int)(machine_max_hertz() / 1000000);
    info->cpu_min_mhz = (int)(machine_min_hertz() / 1000000);
    info->mhz = (float)info->cpu_max_mhz;
    return PAPI_OK;
}

/* Not the library's lock, so that another thread can run init meanwhile. It comes after that lock,
 * so its holder calls no debug handler. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

/* A fork waits, or the child would inherit hwloc's own lock while it is held. */
static void before_fork(void) {
    lock_acquire_for_fork();
    pthread_mutex_lock(&turn);
}

static void after_fork(void) {
    pthread_mutex_unlock(&turn);
    lock_release();
}

__attribute__((constructor(101))) static void watch_for_forks(void) {
    pthread_atfork(before_fork, after_fork, after_fork);
}

const PAPI_hw_info_t *PAPI_get_hardware_info(void) {
    static PAPI_hw_info_t info;
    static _Atomic bool described;
    if (described) return &info;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    papillon_mute_errors();
    int status = load_module();
    pthread_mutex_lock(&turn);
    if (status == PAPI_OK && !described) status = describe_hardware(&info);
    if (status == PAPI_OK) described = true;
    pthread_mutex_unlock(&turn);
    papillon_unmute_errors();
    pthread_setcancelstate(cancel_state, NULL);
    if (status == PAPI_OK) return &info;
    papillon_fail(status, "%s", papillon_error_detail());
    return NULL;
}
