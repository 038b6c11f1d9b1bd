/* The part of CUDA's driver that describes devices. Its few functions are declared here, since the
 * nvml plugin is built without cuda.h. A CUdevice and a CUresult are ints. */
#ifndef COMMON_NVIDIA_DRIVER_H
#define COMMON_NVIDIA_DRIVER_H

#include "common/nvidia/device_name.h"

#include <papi_plugin.h>

enum { NVIDIA_MOST_DEVICES = 64 };

struct cuda_device {
    int handle;
    char name[PAPI_2MAX_STR_LEN];
    char uuid[NVIDIA_UUID_SIZE]; /* as nvidia-smi writes it; "" if the device does not answer */
    unsigned long uid;           /* the UUID's first 8 bytes */
};

extern struct cuda_driver {
    void *library;
    int version; /* 12060 for CUDA 12.6 */
    /* In CUDA's order, which CUDA_VISIBLE_DEVICES sets. */
    int device_count;
    struct cuda_device devices[NVIDIA_MOST_DEVICES];
    int (*cuDeviceGetAttribute)(int *value, int attribute, int device);
} cuda_driver;

/* Loads and initialises the driver, and fills cuda_driver. It makes no context. */
int cuda_driver_start(const papi_host_t *host);

/* The driver's words for a CUresult. */
const char *cuda_driver_error(int status);

#endif
