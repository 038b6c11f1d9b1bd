/* Energy, power, clocks, memory and load of NVIDIA's GPUs. See docs/gpu.md. */
#include "common/nvidia/attributes.h"
#include "nvml/gpus.h"
#include "nvml/names.h"
#include "nvml/sets.h"

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    capabilities->flags = PAPI_CAN_BLOCK_IN_READ;
    nvidia_attributes_init(host);
    return gpus_open(host, capabilities);
}

static void fini(__attribute__((unused)) const papi_host_t *host) { gpus_close(); }
static void after_fork(__attribute__((unused)) const papi_host_t *host) { gpus_after_fork(); }

const papi_plugin_t papi_plugin = {
    PAPI_PLUGIN_HEADER,
    .init = init,
    .fini = fini,
    .after_fork = after_fork,
    .list = names_list,
    .describe = names_describe,
    .open = sets_open,
    .close = sets_close,
    .read = sets_read,
    .write = sets_write,
    .begin_interval = sets_begin_interval,
    .device_type_attribute = nvidia_type_attribute,
    .device_attribute = nvidia_device_attribute,
    .option_names = (const char *const[]){"cuda_root", "nvml_library", "driver_library", NULL}};
