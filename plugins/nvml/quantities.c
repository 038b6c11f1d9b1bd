#include "nvml/quantities.h"

/* nvml.h names it from CUDA 12.1 on. */
enum { FIELD_POWER_INSTANT = 186 };

enum { LOWEST, HIGHEST };
enum { TOTAL, FREE, USED };
enum { OF_KERNELS, OF_MEMORY };
/* With ECC_ERRORS, `which` is a location and perhaps this bit. */
enum { ANYWHERE = 0xff, DOUBLE_BIT = 0x100 };

#define ROW(name_, source_, which_, units_, ...)                                                   \
    {                                                                                              \
        .name = (name_), .source = (source_), .which = (which_), .units = (units_),                \
        .description = __VA_ARGS__                                                                 \
    }
#define SINGLE_BIT_ERRORS(name, location, place, ...)                                              \
    ROW(name "_single_ecc_errors", ECC_ERRORS, location, "",                                       \
        ("Corrected ECC errors " place " since the driver was loaded."), __VA_ARGS__)
#define DOUBLE_BIT_ERRORS(name, location, place, ...)                                              \
    ROW(name "_double_ecc_errors", ECC_ERRORS, (location) | DOUBLE_BIT, "",                        \
        ("Uncorrected ECC errors " place " since the driver was loaded."), __VA_ARGS__)
#define OVER_INTERVAL(name, metric, units, text)                                                   \
    ROW("gpm_" name, GPM, NVML_GPM_METRIC_##metric, units, (text ", since the start or reset."),   \
        "It has no value for an interval under 100 ms")

static const char RECENT[] = "The driver takes it over its own last period, of 1/6 s to 1 s";

const struct quantity quantities[] = {
    ROW("energy", ENERGY, 0, "mJ", "Energy that the board has used.",
        "The GPU updates it in steps, so measure a second or more", "total_energy_consumption",
        SUM_OF_ALL),
    ROW("power", POWER, 0, "mW", "Power that the board draws.",
        "On Ampere and later, but for GA100, it is the mean of the last second",
        .over_gpus = SUM_OF_ALL),
    ROW("instant_power", INSTANT_POWER, 0, "mW", "Power that the board draws, without smoothing.",
        .over_gpus = SUM_OF_ALL),
    ROW("power_management_limit", POWER_LIMIT, 0, "mW",
        "The power limit. PAPI_write sets it, for root, and PAPI_shutdown puts it back."),
    ROW("power_management_limit_constraint_min", POWER_LIMIT_RANGE, LOWEST, "mW",
        "The lowest power limit that can be set."),
    ROW("power_management_limit_constraint_max", POWER_LIMIT_RANGE, HIGHEST, "mW",
        "The highest power limit that can be set."),
    ROW("graphics_clock", CLOCK, NVML_CLOCK_GRAPHICS, "MHz", "The graphics clock."),
    ROW("sm_clock", CLOCK, NVML_CLOCK_SM, "MHz", "The multiprocessors' clock."),
    ROW("memory_clock", CLOCK, NVML_CLOCK_MEM, "MHz", "The memory's clock."),
    ROW("graphics_max_clock", MAX_CLOCK, NVML_CLOCK_GRAPHICS, "MHz", "The highest graphics clock."),
    ROW("sm_max_clock", MAX_CLOCK, NVML_CLOCK_SM, "MHz", "The multiprocessors' highest clock."),
    ROW("memory_max_clock", MAX_CLOCK, NVML_CLOCK_MEM, "MHz", "The memory's highest clock."),
    ROW("temperature", TEMPERATURE, 0, "degrees C", "The temperature of the die."),
    ROW("fan_speed", FAN, 0, "%", "The speed that is asked of the fan."),
    ROW("pstate", PSTATE, 0, "", "The performance state, from 0, the fastest, to 15."),
    ROW("total_memory", MEMORY, TOTAL, "bytes", "The GPU's memory.", .over_gpus = SUM_OF_ALL),
    ROW("unallocated_memory", MEMORY, FREE, "bytes", "Memory that is free.",
        .over_gpus = SUM_OF_ALL),
    ROW("allocated_memory", MEMORY, USED, "bytes",
        "Memory that all processes and the driver have taken.", .over_gpus = SUM_OF_ALL),
    ROW("gpu_utilization", UTILIZATION, OF_KERNELS, "%", "The share of time in which a kernel ran.",
        RECENT, .over_gpus = MEAN_OF_ALL),
    ROW("memory_utilization", UTILIZATION, OF_MEMORY, "%",
        "The share of time in which memory was read or written.", RECENT, .over_gpus = MEAN_OF_ALL),
    ROW("throttle_reasons", THROTTLE_REASONS, 0, "",
        "What holds the clocks down, as bits: 1 idle, 2 application clocks, 4 power limit, "
        "8 hardware slowdown, 16 sync boost, 32 and 64 heat, 128 power brake."),
    ROW("power_throttled_time", THROTTLED_TIME, NVML_PERF_POLICY_POWER, "ns",
        "Time for which the power limit held the clocks down."),
    ROW("thermal_throttled_time", THROTTLED_TIME, NVML_PERF_POLICY_THERMAL, "ns",
        "Time for which heat held the clocks down."),
    SINGLE_BIT_ERRORS("l1", NVML_MEMORY_LOCATION_L1_CACHE, "in the L1 caches", ),
    SINGLE_BIT_ERRORS("l2", NVML_MEMORY_LOCATION_L2_CACHE, "in the L2 cache", ),
    SINGLE_BIT_ERRORS("memory", NVML_MEMORY_LOCATION_DEVICE_MEMORY, "in memory", ),
    SINGLE_BIT_ERRORS("regfile", NVML_MEMORY_LOCATION_REGISTER_FILE, "in registers", ),
    SINGLE_BIT_ERRORS("total", ANYWHERE, "anywhere", .papi_name = "total_ecc_errors"),
    DOUBLE_BIT_ERRORS("l1", NVML_MEMORY_LOCATION_L1_CACHE, "in the L1 caches",
                      .papi_name = "1l_double_ecc_errors"),
    DOUBLE_BIT_ERRORS("l2", NVML_MEMORY_LOCATION_L2_CACHE, "in the L2 cache", ),
    DOUBLE_BIT_ERRORS("memory", NVML_MEMORY_LOCATION_DEVICE_MEMORY, "in memory", ),
    DOUBLE_BIT_ERRORS("regfile", NVML_MEMORY_LOCATION_REGISTER_FILE, "in registers", ),
    DOUBLE_BIT_ERRORS("total", ANYWHERE, "anywhere", ),
    OVER_INTERVAL("sm_utilization", SM_UTIL, "%", "The share of multiprocessors that were busy"),
    OVER_INTERVAL("sm_occupancy", SM_OCCUPANCY, "%", "Active warps as a share of the most"),
    OVER_INTERVAL("tensor_utilization", ANY_TENSOR_UTIL, "%", "The share of time in tensor work"),
    OVER_INTERVAL("fp64_utilization", FP64_UTIL, "%", "The share of time in other FP64 work"),
    OVER_INTERVAL("fp32_utilization", FP32_UTIL, "%", "The share of time in other FP32 work"),
    OVER_INTERVAL("fp16_utilization", FP16_UTIL, "%", "The share of time in other FP16 work"),
    OVER_INTERVAL("memory_utilization", DRAM_BW_UTIL, "%", "The share of the memory's bandwidth"),
    OVER_INTERVAL("pcie_sent", PCIE_TX_PER_SEC, "MiB/s", "PCIe traffic from the GPU"),
    OVER_INTERVAL("pcie_received", PCIE_RX_PER_SEC, "MiB/s", "PCIe traffic to the GPU"),
};

const size_t quantity_count = sizeof quantities / sizeof *quantities;

static nvmlReturn_t read_instant_power(nvmlDevice_t device, unsigned *value) {
    nvmlFieldValue_t field = {.fieldId = FIELD_POWER_INSTANT};
    nvmlReturn_t status = NVML_CALL(nvmlDeviceGetFieldValues, device, 1, &field);
    if (!status) status = field.nvmlReturn;
    /* The first is an older driver's answer to a field that it does not know. */
    if (status == NVML_ERROR_INVALID_ARGUMENT ||
        (!status && field.valueType != NVML_VALUE_TYPE_UNSIGNED_INT))
        return NVML_ERROR_NOT_SUPPORTED;
    *value = field.value.uiVal;
    return status;
}

static nvmlReturn_t read_narrow(enum source source, int which, nvmlDevice_t device,
                                unsigned *value) {
    nvmlReturn_t status;
    switch (source) {
    case POWER: return NVML_CALL(nvmlDeviceGetPowerUsage, device, value);
    case INSTANT_POWER: return read_instant_power(device, value);
    case POWER_LIMIT: return NVML_CALL(nvmlDeviceGetPowerManagementLimit, device, value);
    case POWER_LIMIT_RANGE: {
        unsigned range[2] = {0};
        status = NVML_CALL(nvmlDeviceGetPowerManagementLimitConstraints, device, &range[LOWEST],
                           &range[HIGHEST]);
        *value = range[which];
        return status;
    }
    case CLOCK: return NVML_CALL(nvmlDeviceGetClockInfo, device, (nvmlClockType_t)which, value);
    case MAX_CLOCK:
        return NVML_CALL(nvmlDeviceGetMaxClockInfo, device, (nvmlClockType_t)which, value);
    case TEMPERATURE:
        return NVML_CALL(nvmlDeviceGetTemperature, device, NVML_TEMPERATURE_GPU, value);
    case FAN: return NVML_CALL(nvmlDeviceGetFanSpeed, device, value);
    case PSTATE: {
        nvmlPstates_t state = NVML_PSTATE_0;
        status = NVML_CALL(nvmlDeviceGetPerformanceState, device, &state);
        *value = state;
        return state == NVML_PSTATE_UNKNOWN ? NVML_ERROR_NO_DATA : status;
    }
    case UTILIZATION: {
        nvmlUtilization_t rates = {0};
        status = NVML_CALL(nvmlDeviceGetUtilizationRates, device, &rates);
        *value = which == OF_KERNELS ? rates.gpu : rates.memory;
        return status;
    }
    default: {
        nvmlGpmSupport_t support = {.version = NVML_GPM_SUPPORT_VERSION};
        status = NVML_CALL(nvmlGpmQueryDeviceSupport, device, &support);
        return status || support.isSupportedDevice ? status : NVML_ERROR_NOT_SUPPORTED;
    }
    }
}

static nvmlReturn_t read_ecc_errors(int which, nvmlDevice_t device, unsigned long long *value) {
    nvmlMemoryErrorType_t type =
        which & DOUBLE_BIT ? NVML_MEMORY_ERROR_TYPE_UNCORRECTED : NVML_MEMORY_ERROR_TYPE_CORRECTED;
    int location = which & ~DOUBLE_BIT;
    if (location == ANYWHERE)
        return NVML_CALL(nvmlDeviceGetTotalEccErrors, device, type, NVML_VOLATILE_ECC, value);
    return NVML_CALL(nvmlDeviceGetMemoryErrorCounter, device, type, NVML_VOLATILE_ECC,
                     (nvmlMemoryLocation_t)location, value);
}

static nvmlReturn_t read_wide(enum source source, int which, nvmlDevice_t device,
                              unsigned long long *value) {
    nvmlReturn_t status;
    switch (source) {
    case ENERGY: return NVML_CALL(nvmlDeviceGetTotalEnergyConsumption, device, value);
    case ECC_ERRORS: return read_ecc_errors(which, device, value);
    case THROTTLE_REASONS:
        return NVML_CALL(nvmlDeviceGetCurrentClocksThrottleReasons, device, value);
    case THROTTLED_TIME: {
        nvmlViolationTime_t time = {0};
        status =
            NVML_CALL(nvmlDeviceGetViolationStatus, device, (nvmlPerfPolicyType_t)which, &time);
        *value = time.violationTime;
        return status;
    }
    case MEMORY: {
        nvmlMemory_t memory = {0};
        status = NVML_CALL(nvmlDeviceGetMemoryInfo, device, &memory);
        *value = which == TOTAL ? memory.total : which == FREE ? memory.free : memory.used;
        return status;
    }
    default: {
        unsigned narrow = 0;
        status = read_narrow(source, which, device, &narrow);
        *value = narrow;
        return status;
    }
    }
}

nvmlReturn_t quantity_read(const struct quantity *quantity, const struct gpu *gpu,
                           uint64_t *value) {
    unsigned long long wide = 0;
    nvmlReturn_t status = gpu->status
                              ? gpu->status
                              : read_wide(quantity->source, quantity->which, gpu->handle, &wide);
    *value = wide;
    return status;
}
