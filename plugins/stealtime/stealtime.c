/* The time for which the hypervisor kept this virtual machine's CPUs waiting. */
#include <papi_plugin_files.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TABLE "/proc/stat"
enum { STEAL_COLUMN = 7 };

static void add_cpu(const char *label, __attribute__((unused)) void *context) {
    if (strncmp(label, "cpu", 3) != 0) return;
    char name[32] = "TOTAL", description[128] = "Time stolen by the hypervisor, over all CPUs.";
    if (label[3]) {
        long cpu = strtol(label + 3, NULL, 10);
        snprintf(name, sizeof name, "CPU%ld", cpu + 1); /* PAPI counts from 1 */
        snprintf(description, sizeof description,
                 "Time stolen by the hypervisor from the kernel's CPU %ld.", cpu);
    }
    papi_files_add(
        &(papi_file_event_t){.event = {.name = name, .description = description, .units = "us"},
                             .path = TABLE,
                             .label = label,
                             .column = STEAL_COLUMN,
                             .multiplier = 1000000,
                             .divisor = (uint32_t)sysconf(_SC_CLK_TCK)});
}

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    papi_files_each_label(TABLE, add_cpu, NULL);
    return papi_files_finish(host, capabilities,
                             "cannot find steal time in " TABLE "; is /proc mounted?",
                             "a security policy hides it from this user");
}

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, PAPI_FILES_OPERATIONS, .init = init};
