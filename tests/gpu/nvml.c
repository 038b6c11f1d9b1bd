/* Stands in for libnvidia-ml.so.1. A test in C sets standin_nvml. For a script, the file that
 * STANDIN_LOAD names holds "MILLIJOULES MILLIWATTS BYTES PERCENT", which GPU N has N + 1 times. */
#include "gpu/standin.h"

#pragma GCC visibility push(default)
#include <nvml.h>
#pragma GCC visibility pop
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { H100, LOWEST_LIMIT = 200000, HIGHEST_LIMIT = 700000 };
static const unsigned long long MEMORY = 80ULL << 30;

STANDIN_EXPORT struct standin_nvml standin_nvml = {
    .count = STANDIN_GPUS,
    .gpus = {{.limit = HIGHEST_LIMIT}, {.limit = HIGHEST_LIMIT}, {.limit = HIGHEST_LIMIT}}};
static pid_t owner;

struct nvmlGpmSample_st {
    nvmlDevice_t device;
    double seconds, cycles, busy_cycles;
};

static unsigned index_of(nvmlDevice_t device) {
    demand(standin_nvml.users > 0);
    size_t index = (size_t)((struct standin_nvml_gpu *)device - standin_nvml.gpus);
    demand(index < standin_nvml.count && !standin_nvml.gpus[index].handle_error);
    return (unsigned)index;
}

static struct standin_nvml_gpu state_of(nvmlDevice_t device) {
    unsigned times = index_of(device) + 1;
    struct standin_nvml_gpu gpu = standin_nvml.gpus[times - 1];
    FILE *load = getenv("STANDIN_LOAD") ? fopen(getenv("STANDIN_LOAD"), "re") : NULL;
    if (!load) return gpu;
    demand(fscanf(load, "%llu %u %llu %u", &gpu.millijoules, &gpu.milliwatts, &gpu.used_bytes,
                  &gpu.utilization) == 4);
    fclose(load);
    gpu.millijoules *= times;
    gpu.milliwatts *= times;
    gpu.used_bytes *= times;
    gpu.utilization *= times;
    return gpu;
}

/* Ends a query. A failure leaves the place as it was. */
#define GIVE(place, value)                                                                         \
    do {                                                                                           \
        struct standin_nvml_gpu gpu = state_of(device);                                            \
        if (gpu.read_error) return (nvmlReturn_t)gpu.read_error;                                   \
        *(place) = (value);                                                                        \
        return NVML_SUCCESS;                                                                       \
    } while (0)

static nvmlReturn_t give_text(char *place, unsigned size, unsigned least, const char *text) {
    demand(standin_nvml.users > 0 && size >= least);
    snprintf(place, size, "%s", text);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlInit_v2(void) {
    if (standin_nvml.init_error) return (nvmlReturn_t)standin_nvml.init_error;
    if (standin_nvml.users++ == 0) owner = getpid();
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlShutdown(void) {
    demand(standin_nvml.users > 0 && owner == getpid());
    standin_nvml.users--;
    return NVML_SUCCESS;
}

const char *nvmlErrorString(nvmlReturn_t result) {
    switch (result) {
    case NVML_ERROR_NOT_SUPPORTED: return "Not Supported";
    case NVML_ERROR_NO_PERMISSION: return "Insufficient Permissions";
    case NVML_ERROR_DRIVER_NOT_LOADED: return "Driver Not Loaded";
    case NVML_ERROR_GPU_IS_LOST: return "GPU is lost";
    default: return "Unknown Error";
    }
}

nvmlReturn_t nvmlSystemGetDriverVersion(char *version, unsigned length) {
    return give_text(version, length, NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE, "575.57.08");
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count) {
    demand(standin_nvml.users > 0);
    *count = standin_nvml.count;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device) {
    demand(standin_nvml.users > 0 && index < standin_nvml.count);
    if (!standin_nvml.gpus[index].handle_error) *device = (nvmlDevice_t)&standin_nvml.gpus[index];
    return (nvmlReturn_t)standin_nvml.gpus[index].handle_error;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned length) {
    static const char *const models[] = STANDIN_MODELS;
    return give_text(name, length, NVML_DEVICE_NAME_V2_BUFFER_SIZE, models[index_of(device)]);
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned length) {
    static const char *const uuids[] = {STANDIN_UUID_0, STANDIN_UUID_1, STANDIN_UUID_2};
    return give_text(uuid, length, NVML_DEVICE_UUID_V2_BUFFER_SIZE, uuids[index_of(device)]);
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device, unsigned long long *energy) {
    GIVE(energy, gpu.millijoules);
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *power) {
    GIVE(power, gpu.milliwatts);
}

nvmlReturn_t nvmlDeviceGetFieldValues(nvmlDevice_t device, int count, nvmlFieldValue_t *values) {
    demand(count == 1 && values->fieldId == NVML_FI_DEV_POWER_INSTANT && values->scopeId == 0);
    values->nvmlReturn =
        state_of(device).lacks_instant_power ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
    values->valueType = NVML_VALUE_TYPE_UNSIGNED_INT;
    GIVE(&values->value.uiVal, gpu.milliwatts + 1);
}

nvmlReturn_t nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device, unsigned *limit) {
    GIVE(limit, gpu.limit);
}

nvmlReturn_t nvmlDeviceGetPowerManagementLimitConstraints(nvmlDevice_t device, unsigned *lowest,
                                                          unsigned *highest) {
    *lowest = LOWEST_LIMIT;
    GIVE(highest, HIGHEST_LIMIT);
}

nvmlReturn_t nvmlDeviceSetPowerManagementLimit(nvmlDevice_t device, unsigned limit) {
    demand(limit >= LOWEST_LIMIT && limit <= HIGHEST_LIMIT && owner == getpid());
    if (!standin_nvml.may_set_limits) return NVML_ERROR_NO_PERMISSION;
    GIVE(&standin_nvml.gpus[index_of(device)].limit, limit);
}

static unsigned megahertz(nvmlClockType_t type) {
    return type == NVML_CLOCK_GRAPHICS ? 1100 : type == NVML_CLOCK_SM ? 1200 : 2600;
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *clock) {
    GIVE(clock, megahertz(type));
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *clock) {
    GIVE(clock, megahertz(type) + 500);
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor,
                                      unsigned *degrees) {
    demand(sensor == NVML_TEMPERATURE_GPU);
    GIVE(degrees, 41);
}

nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t device, unsigned *speed) {
    if (index_of(device) == H100) return NVML_ERROR_NOT_SUPPORTED;
    GIVE(speed, 35);
}

nvmlReturn_t nvmlDeviceGetPerformanceState(nvmlDevice_t device, nvmlPstates_t *state) {
    GIVE(state, NVML_PSTATE_2);
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
    GIVE(memory, ((nvmlMemory_t){
                     .total = MEMORY, .free = MEMORY - gpu.used_bytes, .used = gpu.used_bytes}));
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *rates) {
    GIVE(rates, ((nvmlUtilization_t){.gpu = gpu.utilization, .memory = gpu.utilization / 2}));
}

nvmlReturn_t nvmlDeviceGetMemoryErrorCounter(nvmlDevice_t device, nvmlMemoryErrorType_t type,
                                             nvmlEccCounterType_t since, nvmlMemoryLocation_t place,
                                             unsigned long long *count) {
    demand(since == NVML_VOLATILE_ECC && place < NVML_MEMORY_LOCATION_COUNT);
    GIVE(count, (type == NVML_MEMORY_ERROR_TYPE_CORRECTED ? 10U : 20U) + place);
}

nvmlReturn_t nvmlDeviceGetTotalEccErrors(nvmlDevice_t device, nvmlMemoryErrorType_t type,
                                         nvmlEccCounterType_t since, unsigned long long *count) {
    demand(since == NVML_VOLATILE_ECC);
    GIVE(count, type == NVML_MEMORY_ERROR_TYPE_CORRECTED ? 46 : 86);
}

nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device,
                                                       unsigned long long *reasons) {
    GIVE(reasons, nvmlClocksThrottleReasonSwPowerCap | nvmlClocksThrottleReasonHwThermalSlowdown);
}

nvmlReturn_t nvmlDeviceGetViolationStatus(nvmlDevice_t device, nvmlPerfPolicyType_t policy,
                                          nvmlViolationTime_t *time) {
    demand(policy == NVML_PERF_POLICY_POWER || policy == NVML_PERF_POLICY_THERMAL);
    time->referenceTime = 1;
    GIVE(&time->violationTime, policy == NVML_PERF_POLICY_POWER ? gpu.throttled_nanoseconds : 7);
}

nvmlReturn_t nvmlGpmQueryDeviceSupport(nvmlDevice_t device, nvmlGpmSupport_t *support) {
    demand(support->version == NVML_GPM_SUPPORT_VERSION);
    GIVE(&support->isSupportedDevice, index_of(device) == H100);
}

nvmlReturn_t nvmlGpmSampleAlloc(nvmlGpmSample_t *sample) {
    demand(standin_nvml.users > 0);
    __atomic_add_fetch(&standin_nvml.samples, 1, __ATOMIC_RELAXED);
    *sample = calloc(1, sizeof **sample);
    return *sample ? NVML_SUCCESS : NVML_ERROR_MEMORY;
}

nvmlReturn_t nvmlGpmSampleFree(nvmlGpmSample_t sample) {
    demand(standin_nvml.users > 0 && sample);
    __atomic_sub_fetch(&standin_nvml.samples, 1, __ATOMIC_RELAXED);
    free(sample);
    return NVML_SUCCESS;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

nvmlReturn_t nvmlGpmSampleGet(nvmlDevice_t device, nvmlGpmSample_t sample) {
    demand(index_of(device) == H100);
    GIVE(sample, ((struct nvmlGpmSample_st){device, now(), gpu.cycles, gpu.busy_cycles}));
}

nvmlReturn_t nvmlGpmMetricsGet(nvmlGpmMetricsGet_t *request) {
    demand(request->version == NVML_GPM_METRICS_GET_VERSION);
    demand(request->numMetrics > 0 && request->numMetrics <= NVML_GPM_METRIC_MAX);
    const struct nvmlGpmSample_st *first = request->sample1, *second = request->sample2;
    demand(first->device && first->device == second->device && first->seconds < second->seconds);
    double percent =
        100 * (second->busy_cycles - first->busy_cycles) / (second->cycles - first->cycles);
    for (nvmlGpmMetric_t *at = request->metrics; at < request->metrics + request->numMetrics;
         at++) {
        demand(at->metricId > 0 && at->metricId < NVML_GPM_METRIC_MAX);
        at->nvmlReturn = NVML_SUCCESS;
        at->value = at->metricId == NVML_GPM_METRIC_SM_UTIL           ? percent
                    : at->metricId == NVML_GPM_METRIC_ANY_TENSOR_UTIL ? percent / 2
                    : at->metricId == NVML_GPM_METRIC_DRAM_BW_UTIL    ? percent / 4
                                                                      : 0;
    }
    return NVML_SUCCESS;
}
