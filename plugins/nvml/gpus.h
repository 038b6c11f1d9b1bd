/* NVIDIA's management library, and the GPUs that it sees. Their numbers are nvidia-smi's, whatever
 * CUDA_VISIBLE_DEVICES says. */
#ifndef PLUGINS_NVML_GPUS_H
#define PLUGINS_NVML_GPUS_H

#include "common/nvidia/driver.h"
#include "common/nvidia/library.h"

#include <nvml.h>

/* Every driver has the old forms, and only recent ones have their successors. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define NVML_NEEDED(F)                                                                             \
    F(nvmlInit_v2)                                                                                 \
    F(nvmlShutdown)                                                                                \
    F(nvmlErrorString)                                                                             \
    F(nvmlSystemGetDriverVersion)                                                                  \
    F(nvmlDeviceGetCount_v2)                                                                       \
    F(nvmlDeviceGetHandleByIndex_v2)                                                               \
    F(nvmlDeviceGetName)                                                                           \
    F(nvmlDeviceGetUUID)

/* A driver without one of these lacks only its events. Call them with NVML_CALL. */
#define NVML_OPTIONAL(F)                                                                           \
    F(nvmlDeviceGetTotalEnergyConsumption)                                                         \
    F(nvmlDeviceGetPowerUsage)                                                                     \
    F(nvmlDeviceGetFieldValues)                                                                    \
    F(nvmlDeviceGetPowerManagementLimit)                                                           \
    F(nvmlDeviceSetPowerManagementLimit)                                                           \
    F(nvmlDeviceGetPowerManagementLimitConstraints)                                                \
    F(nvmlDeviceGetClockInfo)                                                                      \
    F(nvmlDeviceGetMaxClockInfo)                                                                   \
    F(nvmlDeviceGetTemperature)                                                                    \
    F(nvmlDeviceGetFanSpeed)                                                                       \
    F(nvmlDeviceGetPerformanceState)                                                               \
    F(nvmlDeviceGetMemoryInfo)                                                                     \
    F(nvmlDeviceGetUtilizationRates)                                                               \
    F(nvmlDeviceGetMemoryErrorCounter)                                                             \
    F(nvmlDeviceGetTotalEccErrors)                                                                 \
    F(nvmlDeviceGetCurrentClocksThrottleReasons)                                                   \
    F(nvmlDeviceGetViolationStatus)                                                                \
    F(nvmlGpmQueryDeviceSupport)                                                                   \
    F(nvmlGpmSampleAlloc)                                                                          \
    F(nvmlGpmSampleFree)                                                                           \
    F(nvmlGpmSampleGet)                                                                            \
    F(nvmlGpmMetricsGet)

extern struct nvml_functions {
    NVML_NEEDED(NVIDIA_FUNCTION)
    NVML_OPTIONAL(NVIDIA_FUNCTION)
} nvml;

#define NVML_CALL(name, ...) (nvml.name ? nvml.name(__VA_ARGS__) : NVML_ERROR_FUNCTION_NOT_FOUND)

struct gpu {
    nvmlReturn_t status; /* NVML_SUCCESS if it is served */
    nvmlDevice_t handle;
    char model[NVML_DEVICE_NAME_V2_BUFFER_SIZE]; /* with `_` for each blank, as in PAPI's names */
    char uuid[NVIDIA_UUID_SIZE];
    _Atomic unsigned limit_to_restore; /* 0 unless this process has set the power limit */
};

extern struct gpu gpus[NVIDIA_MOST_DEVICES];
extern int gpu_count;

/* Sets the capabilities' support_version and limitation. */
int gpus_open(const papi_host_t *host, papi_capabilities_t *capabilities);
/* Puts back the power limits that this process has changed. */
void gpus_close(void);
void gpus_after_fork(void);

/* Fails with NVML's words and the remedy. `what` is the event, or the like. */
int gpu_fail(const papi_host_t *host, int index, const char *what, nvmlReturn_t status);

#endif
