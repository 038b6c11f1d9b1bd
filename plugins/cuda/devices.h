/* The GPUs, in CUDA's numbering. With the option `chip` there is one, which only has names. */
#ifndef PLUGINS_CUDA_DEVICES_H
#define PLUGINS_CUDA_DEVICES_H

#include "common/nvidia/driver.h"
#include "cuda/chip.h"

struct device {
    struct chip *chip;    /* NULL if it cannot be served */
    const char *obstacle; /* in that case */
    _Atomic bool is_taken;
};

extern struct device devices[NVIDIA_MOST_DEVICES];
extern int device_count;

int devices_find(const papi_host_t *host, papi_capabilities_t *capabilities);
void devices_forget(void);
void devices_after_fork(void);

/* "" for a chip without a GPU. */
const char *device_uuid(int device);
/* Whether the driver may be called: it is loaded, and this is no forked child. */
bool driver_is_usable(void);
/* Fails with the reason if it is not. */
int require_driver(const papi_host_t *host);

#endif
