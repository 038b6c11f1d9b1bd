#include "cuda/libraries.h"

#include "common/nvidia/driver.h"
#include "cuda/combiner.h"

#include <stdio.h>

/* CUPTI's versions were small numbers until CUDA 13. */
enum { CUPTI_13 = 130000, DRIVER_13 = 13000 };

struct context_functions cu;
struct cupti_functions cupti;

const char PERMISSION_REMEDY[] =
    "run as root or with CAP_SYS_ADMIN, or load the nvidia kernel module with "
    "NVreg_RestrictProfilingToAdminUsers=0";

int cupti_check(const papi_host_t *host, const char *call, CUptiResult status) {
    if (status == CUPTI_SUCCESS) return PAPI_OK;
    const char *name = NULL;
    cupti.cuptiGetResultString(status, &name);
    int code = PAPI_ECMP;
    const char *cause = "CUPTI failed", *remedy = "see whether Nsight Compute works here";
    switch (status) {
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES:
        code = PAPI_EPERM;
        cause = "this user may not read the GPU's counters";
        remedy = status == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES
                     ? PERMISSION_REMEDY
                     : "enable profiling for this virtual GPU on its host";
        break;
    /* CUPTI has no code of its own for counters that another process holds. */
    case CUPTI_ERROR_UNKNOWN:
    case CUPTI_ERROR_HARDWARE:
    case CUPTI_ERROR_HARDWARE_BUSY:
    case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
    case CUPTI_ERROR_OLD_PROFILER_API_INITIALIZED:
        code = PAPI_ECNFLCT;
        cause = "another profiler or rank probably holds the GPU's counters";
        remedy = "count in one process for each GPU, end Nsight, and pause DCGM with `dcgmi "
                 "profile --pause`";
        break;
    case CUPTI_ERROR_NOT_INITIALIZED:
    case CUPTI_ERROR_NOT_COMPATIBLE:
        cause = "CUPTI cannot work with this driver";
        remedy = "set PAPI_CUDA_ROOT to a toolkit no newer than the CUDA version in nvidia-smi";
        break;
    case CUPTI_ERROR_OUT_OF_MEMORY:
        code = PAPI_ENOMEM;
        cause = "memory is out, on the GPU or the host";
        remedy = "leave some free";
        break;
    default: break;
    }
    return host->fail(code, "%s (%s: %s); %s", cause, call, name ? name : "an unknown error",
                      remedy);
}

static int load_driver(const papi_host_t *host) {
    int result = cuda_driver_start(host);
    if (result != PAPI_OK) return result;
#define BIND_DRIVER(name) &&NVIDIA_BIND(cu, cuda_driver.library, name)
    if (true CONTEXT_FUNCTIONS(BIND_DRIVER)) return PAPI_OK;
    return host->fail(PAPI_ENOSUPP, "the driver serves CUDA %d.%d; update it to one for CUDA 12",
                      cuda_driver.version / 1000, cuda_driver.version % 1000 / 10);
}

static int load_cupti(const papi_host_t *host, void **handle) {
    /* The major version of the headers is the likeliest to suit the driver. */
    const char *const names[] = {CUPTI_API_VERSION >= CUPTI_13 ? "libcupti.so.13"
                                                               : "libcupti.so.12",
                                 "libcupti.so", "libcupti.so.13", "libcupti.so.12", NULL};
    const struct nvidia_library library = {"cupti_library", "PAPI_CUDA_CUPTI", names, BUILD_TOOLKIT,
                                           "set PAPI_CUDA_ROOT to a toolkit of CUDA 12.6 or later"};
    int result = nvidia_open(host, &library, handle);
    if (result != PAPI_OK) return result;
#define BIND_CUPTI(name) &&NVIDIA_BIND(cupti, *handle, name)
    if (true CUPTI_FUNCTIONS(BIND_CUPTI)) return combiner_load(host, *handle);
    return host->fail(PAPI_ENOSUPP,
                      "%s lacks CUPTI's range profiler; set PAPI_CUDA_ROOT to a toolkit of CUDA "
                      "12.6 or later",
                      nvidia_path(*handle));
}

static int fail_for_old_driver(const papi_host_t *host, void *handle) {
    return host->fail(PAPI_ENOSUPP,
                      "%s is of CUDA 13, and the driver serves CUDA %d.%d; update the driver, or "
                      "set PAPI_CUDA_ROOT to a toolkit of CUDA 12.6 to 12.9",
                      nvidia_path(handle), cuda_driver.version / 1000,
                      cuda_driver.version % 1000 / 10);
}

int libraries_load(const papi_host_t *host, bool with_driver, const char **version) {
    static char text[PAPI_MIN_STR_LEN];
    void *handle;
    int result = with_driver ? load_driver(host) : PAPI_OK;
    if (result == PAPI_OK) result = load_cupti(host, &handle);
    if (result != PAPI_OK) return result;

    /* Without a driver, any call of CUPTI 13.2 overflows the stack, even that for its version. It
     * is known by a function that it added. */
    bool needs_driver = dlsym(handle, "cuptiProfilerHostGetSinglePassSets");
    if (needs_driver && !with_driver && cuda_driver_start(host) != PAPI_OK)
        return host->fail(PAPI_ENOSUPP,
                          "%s works only with a driver and a GPU; set PAPI_CUDA_ROOT to a toolkit "
                          "of CUDA 12.6 to 13.1",
                          nvidia_path(handle));
    if (needs_driver && cuda_driver.version < DRIVER_13) return fail_for_old_driver(host, handle);

    uint32_t number = 0;
    cupti.cuptiGetVersion(&number);
    if (with_driver && number >= CUPTI_13 && cuda_driver.version < DRIVER_13)
        return fail_for_old_driver(host, handle);
    snprintf(text, sizeof text, "CUPTI %u", number);
    *version = text;
    return PAPI_OK;
}
