#include "cuda/devices.h"

#include "common/nvidia/attributes.h"

#include <stdio.h>

struct device devices[NVIDIA_MOST_DEVICES];
int device_count;

static struct chip chips[NVIDIA_MOST_DEVICES];
static size_t chip_count;
static int users; /* manifest entries */
static bool has_driver, is_forked;
static const char *version;
static char limitation[PAPI_HUGE_STR_LEN];

const char *device_uuid(int device) { return has_driver ? cuda_driver.devices[device].uuid : ""; }
bool driver_is_usable(void) { return has_driver && !is_forked; }
void devices_after_fork(void) { is_forked = has_driver; }

int require_driver(const papi_host_t *host) {
    if (is_forked)
        return host->fail(PAPI_ENOSUPP, "CUDA does not work in a child that was forked after its "
                                        "start; use GPU events only after the fork");
    return has_driver ? PAPI_OK : host->fail(PAPI_ENOSUPP, "%s", limitation);
}

/* Devices of one kind share it. */
static struct chip *chip_named(const char *name, char *known, size_t size) {
    for (size_t i = 0; i < chip_count; i++)
        if (ascii_equal(chips[i].name, name)) return &chips[i];
    return chip_is_known(name, &chips[chip_count], known, size) ? &chips[chip_count++] : NULL;
}

static bool forbids(CUpti_Profiler_Support_Level level) {
    return level == CUPTI_PROFILER_CONFIGURATION_UNSUPPORTED ||
           level == CUPTI_PROFILER_CONFIGURATION_DISABLED;
}

static const char *find_obstacle(int device) {
    if (!*device_uuid(device)) return "it does not answer; see what nvidia-smi says";
    PARAMETERS(support, Profiler_DeviceSupported, api,
               .cuDevice = cuda_driver.devices[device].handle,
               .api = CUPTI_PROFILER_RANGE_PROFILING);
    if (cupti.cuptiProfilerDeviceSupported(&support) == CUPTI_SUCCESS &&
        support.isSupported == CUPTI_PROFILER_CONFIGURATION_SUPPORTED)
        return NULL;
    if (forbids(support.architecture)) return "it is too old for this CUPTI; nvml still serves it";
    if (forbids(support.sli)) return "SLI is on; switch that off";
    if (forbids(support.vGpu)) return "it is virtual; enable profiling for it on its host";
    if (forbids(support.confidentialCompute)) return "confidential computing hides its counters";
    if (forbids(support.wsl)) return "this version of WSL hides its counters; update Windows";
    return "CUPTI does not profile this model; nvml still serves it";
}

static void examine(int index) {
    struct device *device = &devices[index];
    char known[PAPI_HUGE_STR_LEN];
    PARAMETERS(name, Device_GetChipName, pChipName, .deviceIndex = (size_t)index);
    device->obstacle = find_obstacle(index);
    if (!device->obstacle && cupti.cuptiDeviceGetChipName(&name) == CUPTI_SUCCESS && name.pChipName)
        device->chip = chip_named(name.pChipName, known, sizeof known);
    if (device->chip) return;
    if (!device->obstacle)
        device->obstacle =
            "this CUPTI does not know its chip; set PAPI_CUDA_ROOT to a newer toolkit";
    size_t length = strlen(limitation);
    snprintf(limitation + length, sizeof limitation - length, "%sGPU %d: %s", length ? ". " : "",
             index, device->obstacle);
}

static int find_gpus(const papi_host_t *host) {
    PARAMETERS(request, Profiler_Initialize, pPriv);
    int result = CUPTI_CALL(host, cuptiProfilerInitialize, &request);
    if (result != PAPI_OK) return result;
    device_count = cuda_driver.device_count;
    for (int i = 0; i < device_count; i++) examine(i);
    return chip_count > 0 ? PAPI_OK : host->fail(PAPI_ENOSUPP, "%s", limitation);
}

static int take_chip(const papi_host_t *host, const char *name) {
    char known[PAPI_HUGE_STR_LEN];
    device_count = 1;
    if (!(devices[0].chip = chip_named(name, known, sizeof known)))
        return host->fail(PAPI_ENOSUPP, "CUPTI knows no chip \"%s\", only%s", name, known);
    snprintf(limitation, sizeof limitation,
             "PAPI_CUDA_CHIP or the option `chip` names %s, so events are only listed and checked; "
             "unset it to count",
             devices[0].chip->name);
    return PAPI_OK;
}

static int find_afresh(const papi_host_t *host) {
    char chip[PAPI_MIN_STR_LEN];
    if (is_forked) return require_driver(host);
    nvidia_attributes_init(host);
    memset(devices, 0, sizeof devices);
    chip_count = 0;
    *limitation = '\0';
    has_driver = false;
    bool wants_gpus = !nvidia_setting(host, "chip", "PAPI_CUDA_CHIP", chip, sizeof chip);
    int result = libraries_load(host, wants_gpus, &version);
    if (result != PAPI_OK) return result;
    has_driver = wants_gpus;
    return wants_gpus ? find_gpus(host) : take_chip(host, chip);
}

int devices_find(const papi_host_t *host, papi_capabilities_t *capabilities) {
    int result = users > 0 ? PAPI_OK : find_afresh(host);
    if (result != PAPI_OK) return result;
    users++;
    capabilities->support_version = version;
    capabilities->limitation = limitation;
    return PAPI_OK;
}

/* CUPTI's profiler stays initialised, since the program may use it too. */
void devices_forget(void) {
    if (--users > 0) return;
    for (size_t i = 0; i < chip_count; i++) chip_unload(&chips[i]);
}
