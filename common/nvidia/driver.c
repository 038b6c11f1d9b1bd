#include "common/nvidia/driver.h"

#include "common/nvidia/library.h"

#include <stdio.h>

enum { UUID_BYTES = 16, STUB_LIBRARY = 34, NO_DEVICE = 100, DRIVER_MISMATCH = 803 };

struct cuda_driver cuda_driver;

static struct {
    int (*cuInit)(unsigned flags);
    int (*cuDriverGetVersion)(int *version);
    int (*cuGetErrorString)(int status, const char **text);
    int (*cuDeviceGetCount)(int *count);
    int (*cuDeviceGet)(int *device, int ordinal);
    int (*cuDeviceGetName)(char *name, int size, int device);
    int (*cuDeviceGetUuid_v2)(unsigned char uuid[UUID_BYTES], int device);
} calls;

const char *cuda_driver_error(int status) {
    const char *text = NULL;
    calls.cuGetErrorString(status, &text);
    return text ? text : "an unknown error";
}

static int load(const papi_host_t *host) {
    const struct nvidia_library driver = {
        "driver_library", "PAPI_CUDA_MAIN", (const char *const[]){"libcuda.so.1", NULL},
        .remedy = "install NVIDIA's driver, or give the container a GPU"};
    int result = nvidia_open(host, &driver, &cuda_driver.library);
    if (result != PAPI_OK) return result;
#define BIND(name) NVIDIA_BIND(calls, cuda_driver.library, name)
    if (BIND(cuInit) && BIND(cuDriverGetVersion) && BIND(cuGetErrorString) &&
        BIND(cuDeviceGetCount) && BIND(cuDeviceGet) && BIND(cuDeviceGetName) &&
        BIND(cuDeviceGetUuid_v2) &&
        NVIDIA_BIND(cuda_driver, cuda_driver.library, cuDeviceGetAttribute))
        return PAPI_OK;
    return host->fail(PAPI_ENOSUPP, "%s is no driver for CUDA 11.4 or later; update the driver",
                      nvidia_path(cuda_driver.library));
}

static int explain(const papi_host_t *host, int status) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (status == NO_DEVICE && visible)
        return host->fail(PAPI_ENOSUPP, "CUDA sees no GPU; check CUDA_VISIBLE_DEVICES=\"%.200s\"",
                          visible);
    if (status == NO_DEVICE)
        return host->fail(PAPI_ENOSUPP,
                          "CUDA sees no GPU; ask for one in the job or the container");
    if (status == STUB_LIBRARY)
        return host->fail(PAPI_ENOSUPP,
                          "%s is the toolkit's stub, not the driver; take its folder out of "
                          "LD_LIBRARY_PATH",
                          nvidia_path(cuda_driver.library));
    return host->fail(PAPI_ENOSUPP, "CUDA does not start: %s; %s", cuda_driver_error(status),
                      status == DRIVER_MISMATCH ? "reboot, or reload the kernel module"
                                                : "see whether nvidia-smi works");
}

static void identify(struct cuda_device *device, int ordinal) {
    unsigned char uuid[UUID_BYTES];
    *device = (struct cuda_device){0};
    if (calls.cuDeviceGet(&device->handle, ordinal) ||
        calls.cuDeviceGetName(device->name, sizeof device->name, device->handle) ||
        calls.cuDeviceGetUuid_v2(uuid, device->handle))
        return;
    char *end = stpcpy(device->uuid, "GPU");
    for (size_t i = 0; i < UUID_BYTES; i++) {
        bool begins_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
        end += sprintf(end, "%s%02x", begins_group ? "-" : "", uuid[i]);
        if (i < sizeof device->uid) device->uid = device->uid << 8 | uuid[i];
    }
}

int cuda_driver_start(const papi_host_t *host) {
    int count = cuda_driver.device_count = 0, result = load(host);
    if (result != PAPI_OK) return result;
    int status = calls.cuInit(0);
    if (!status) status = calls.cuDriverGetVersion(&cuda_driver.version);
    if (!status) status = calls.cuDeviceGetCount(&count);
    if (status || count == 0) return explain(host, status ? status : NO_DEVICE);
    cuda_driver.device_count = count < NVIDIA_MOST_DEVICES ? count : NVIDIA_MOST_DEVICES;
    for (int i = 0; i < cuda_driver.device_count; i++) identify(&cuda_driver.devices[i], i);
    return PAPI_OK;
}
