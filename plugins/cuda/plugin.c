/* The counters of NVIDIA's GPUs, through CUPTI's range profiler. See docs/gpu.md. */
#include "common/nvidia/attributes.h"
#include "cuda/context.h"
#include "cuda/names.h"
#include "cuda/sets.h"

#include <stdio.h>
#include <unistd.h>

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    capabilities->flags =
        PAPI_CAN_PROCESS | PAPI_CAN_LIST_MASKS | PAPI_CAN_BLOCK_IN_READ | PAPI_CAN_SHARE;
    return devices_find(host, capabilities);
}

static void fini(__attribute__((unused)) const papi_host_t *host) {
    contexts_forget();
    devices_forget();
}

static void after_fork(__attribute__((unused)) const papi_host_t *host) { devices_after_fork(); }

/* CUPTI may not say so before a set is started. */
static void diagnose(__attribute__((unused)) const papi_host_t *host, char *text, size_t size) {
    *text = '\0';
    FILE *parameters = geteuid() != 0 ? fopen("/proc/driver/nvidia/params", "re") : NULL;
    if (!parameters) return;
    for (char line[PAPI_MAX_STR_LEN]; fgets(line, sizeof line, parameters);)
        if (strcmp(line, "RmProfilingAdminOnly: 1\n") == 0)
            snprintf(text, size,
                     "NVIDIA's driver keeps the GPUs' counters for administrators: %s.\n"
                     "The nvml events need no permission.",
                     PERMISSION_REMEDY);
    fclose(parameters);
}

const papi_plugin_t papi_plugin = {
    PAPI_PLUGIN_HEADER,
    .init = init,
    .fini = fini,
    .after_fork = after_fork,
    .diagnose = diagnose,
    .list = names_list,
    .describe = names_describe,
    .check = sets_check,
    .open = sets_open,
    .close = sets_close,
    .start = sets_start,
    .stop = sets_stop,
    .read = sets_read,
    .begin_interval = sets_begin_interval,
    .device_type_attribute = nvidia_type_attribute,
    .device_attribute = nvidia_device_attribute,
    .option_names = (const char *const[]){"cuda_root", "driver_library", "cupti_library",
                                          "perfworks_library", "chip", NULL}};
