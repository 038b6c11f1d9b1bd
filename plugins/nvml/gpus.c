#include "nvml/gpus.h"

#include <stdio.h>

struct nvml_functions nvml;
struct gpu gpus[NVIDIA_MOST_DEVICES];
int gpu_count;

/* Several manifest entries may name this plugin. */
static int users;
/* A child shares its parent's descriptors of the driver, so it must not give them back. */
static bool is_inherited;
static char driver_version[NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE], limitation[PAPI_HUGE_STR_LEN];

static const char *remedy_for(nvmlReturn_t status) {
    switch (status) {
    case NVML_ERROR_DRIVER_NOT_LOADED:
        return "load NVIDIA's kernel module, and keep the toolkit's stubs folder out of "
               "LD_LIBRARY_PATH";
    case NVML_ERROR_LIB_RM_VERSION_MISMATCH:
        return "the driver has been updated: reboot, or reload the kernel module";
    case NVML_ERROR_NO_PERMISSION:
        return "ask for the GPU in the job or the container, and check the modes of /dev/nvidia*";
    case NVML_ERROR_GPU_IS_LOST: return "the GPU has fallen off the bus and needs a reset";
    case NVML_ERROR_NOT_SUPPORTED: return "this GPU lacks it, or does so in its present mode";
    case NVML_ERROR_FUNCTION_NOT_FOUND: return "it needs a newer driver";
    default: return "see whether nvidia-smi works";
    }
}

int gpu_fail(const papi_host_t *host, int index, const char *what, nvmlReturn_t status) {
    bool is_absent = status == NVML_ERROR_NOT_SUPPORTED || status == NVML_ERROR_FUNCTION_NOT_FOUND;
    int code = is_absent                            ? PAPI_ENOEVNT
               : status == NVML_ERROR_NO_PERMISSION ? PAPI_EPERM
                                                    : PAPI_ECMP;
    return host->fail(code, "%s of GPU %d: %s; %s", what, index, nvml.nvmlErrorString(status),
                      remedy_for(status));
}

static int load(const papi_host_t *host) {
    const struct nvidia_library library = {
        "nvml_library", "PAPI_NVML_MAIN", (const char *const[]){"libnvidia-ml.so.1", NULL},
        .remedy = "install NVIDIA's driver, or give the container a GPU"};
    void *handle;
    int result = nvidia_open(host, &library, &handle);
    if (result != PAPI_OK) return result;
#define BIND_NEEDED(name)                                                                          \
    if (!NVIDIA_BIND(nvml, handle, name))                                                          \
        return host->fail(PAPI_ENOSUPP, "%s is not NVML: it lacks " #name, nvidia_path(handle));
#define BIND_OPTIONAL(name) (void)NVIDIA_BIND(nvml, handle, name);
    NVML_NEEDED(BIND_NEEDED)
    NVML_OPTIONAL(BIND_OPTIONAL)
    return PAPI_OK;
}

static nvmlReturn_t identify(struct gpu *gpu, unsigned index) {
    nvmlReturn_t status = nvml.nvmlDeviceGetHandleByIndex_v2(index, &gpu->handle);
    if (!status) status = nvml.nvmlDeviceGetName(gpu->handle, gpu->model, sizeof gpu->model);
    if (!status) status = nvml.nvmlDeviceGetUUID(gpu->handle, gpu->uuid, sizeof gpu->uuid);
    for (char *blank = gpu->model; (blank = strchr(blank, ' '));) *blank = '_';
    return status;
}

static int find_gpus(const papi_host_t *host) {
    unsigned count = 0;
    nvmlReturn_t status = nvml.nvmlDeviceGetCount_v2(&count);
    if (status || count == 0)
        return host->fail(PAPI_ENOSUPP, "NVML sees no GPU; %s",
                          status ? remedy_for(status) : "ask for one in the job or the container");
    gpu_count = count < NVIDIA_MOST_DEVICES ? (int)count : NVIDIA_MOST_DEVICES;
    memset(gpus, 0, sizeof gpus);
    *limitation = '\0';
    int served = 0;
    for (int i = 0; i < gpu_count; i++) {
        status = gpus[i].status = identify(&gpus[i], (unsigned)i);
        served += !status;
        size_t length = strlen(limitation);
        if (status)
            snprintf(limitation + length, sizeof limitation - length, "%sGPU %d: %s; %s",
                     length ? ". " : "", i, nvml.nvmlErrorString(status), remedy_for(status));
    }
    return served ? PAPI_OK : host->fail(PAPI_ENOSUPP, "%s", limitation);
}

static int start_library(const papi_host_t *host) {
    int result = load(host);
    if (result != PAPI_OK) return result;
    nvmlReturn_t status = nvml.nvmlInit_v2();
    if (status)
        return host->fail(PAPI_ENOSUPP, "NVML does not start: %s; %s", nvml.nvmlErrorString(status),
                          remedy_for(status));
    if (nvml.nvmlSystemGetDriverVersion(driver_version, sizeof driver_version))
        *driver_version = '\0';
    result = find_gpus(host);
    if (result != PAPI_OK && !is_inherited) nvml.nvmlShutdown();
    return result;
}

int gpus_open(const papi_host_t *host, papi_capabilities_t *capabilities) {
    int result = users ? PAPI_OK : start_library(host);
    if (result != PAPI_OK) return result;
    users++;
    capabilities->support_version = driver_version;
    capabilities->limitation = limitation;
    return PAPI_OK;
}

void gpus_close(void) {
    if (--users > 0) return;
    for (int i = 0; i < gpu_count; i++)
        if (gpus[i].limit_to_restore)
            nvml.nvmlDeviceSetPowerManagementLimit(gpus[i].handle, gpus[i].limit_to_restore);
    if (!is_inherited) nvml.nvmlShutdown();
}

void gpus_after_fork(void) {
    is_inherited = true;
    for (int i = 0; i < gpu_count; i++) gpus[i].limit_to_restore = 0;
}
