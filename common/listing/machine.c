#include "common/listing/machine.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

#include "common/command/diagnosis.h"
#include "common/command/text.h"

void skip_hwloc_plugins(void) {
    /* The library refuses hwloc's variables in a process with raised privileges. */
    if (!getauxval(AT_SECURE)) setenv("HWLOC_PLUGINS_PATH", "", false);
}

static void *describe_hardware(void *unused) {
    PAPI_get_hardware_info();
    return unused;
}

void start_library_for_listing(enum listed_components listed) {
    skip_hwloc_plugins();
    pthread_t helper;
    bool is_helped = pthread_create(&helper, NULL, describe_hardware, NULL) == 0;
    int result = PAPI_library_init(PAPI_VER_CURRENT);
    int count = listed == EVERY_COMPONENT ? PAPI_num_components() : CPU_COMPONENT + 1;
    for (int i = 0; result > 0 && i < count; i++) PAPI_get_component_info(i);
    if (is_helped) pthread_join(helper, NULL);
    if (result < 0) tool_start_library(); /* which fails with the reason */
}

const machine_t *this_machine(void) {
    static machine_t machine;
    skip_hwloc_plugins();
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    if (!hardware) tool_fail("%s", tool_reason(PAPI_ESYS));
    machine.hardware = *hardware;
    struct utsname system;
    if (uname(&system) == 0)
        snprintf(machine.system, sizeof machine.system, "%s %s", system.sysname, system.release);
    const PAPI_component_info_t *cpu = PAPI_get_component_info(CPU_COMPONENT);
    if (cpu && !cpu->disabled) {
        machine.counters = cpu->num_cntrs;
        machine.multiplexed_counters = cpu->num_mpx_cntrs;
        machine.reads_fast = cpu->fast_counter_read;
    }
    return &machine;
}

const char *interface_version(void) {
    static char text[PAPI_MIN_STR_LEN];
    snprintf(text, sizeof text, "%d.%d.%d.%d", PAPI_VERSION_MAJOR(PAPI_VERSION),
             PAPI_VERSION_MINOR(PAPI_VERSION), PAPI_VERSION_REVISION(PAPI_VERSION),
             PAPI_VERSION_INCREMENT(PAPI_VERSION));
    return text;
}

#define ROW(label, format, ...) printf("%-25s: " format "\n", label, __VA_ARGS__)

static void print_machine(const machine_t *machine) {
    const PAPI_hw_info_t *cpu = &machine->hardware;
    print_rule('-', PAGE_WIDTH);
    ROW("PAPI version", "%s", interface_version());
    ROW("Operating system", "%s", machine->system);
    ROW("Vendor string and code", "%s (%d, 0x%x)", cpu->vendor_string, cpu->vendor, cpu->vendor);
    ROW("Model string and code", "%s (%d, 0x%x)", cpu->model_string, cpu->model, cpu->model);
    ROW("CPU revision", "%f", cpu->revision);
    if (cpu->cpuid_family > 0)
        ROW("CPUID", "Family/Model/Stepping %d/%d/%d, 0x%02x/0x%02x/0x%02x", cpu->cpuid_family,
            cpu->cpuid_model, cpu->cpuid_stepping, cpu->cpuid_family, cpu->cpuid_model,
            cpu->cpuid_stepping);
    ROW("CPU Max MHz", "%d", cpu->cpu_max_mhz);
    ROW("CPU Min MHz", "%d", cpu->cpu_min_mhz);
    ROW("Total cores", "%d", cpu->totalcpus);
    ROW("SMT threads per core", "%d", cpu->threads);
    ROW("Cores per socket", "%d", cpu->cores);
    ROW("Sockets", "%d", cpu->sockets);
    ROW("Cores per NUMA region", "%d", cpu->ncpu);
    ROW("NUMA regions", "%d", cpu->nnodes);
    ROW("Running in a VM", "%s", cpu->virtualized ? "yes" : "no");
    if (cpu->virtualized) ROW("VM Vendor", "%s", cpu->virtual_vendor_string);
    ROW("Number Hardware Counters", "%d", machine->counters);
    ROW("Max Multiplex Counters", "%d", machine->multiplexed_counters);
    ROW("Fast counter read (rdpmc)", "%s", machine->reads_fast ? "yes" : "no");
    print_rule('-', PAGE_WIDTH);
    putchar('\n');
}

static void put_machine(json_t *object, const machine_t *machine) {
    const PAPI_hw_info_t *cpu = &machine->hardware;
    put_text(object, "operating_system", machine->system);
    put_text(object, "vendor", cpu->vendor_string);
    put_text(object, "model", cpu->model_string);
    put_integer(object, "cpuid_family", cpu->cpuid_family);
    put_integer(object, "cpuid_model", cpu->cpuid_model);
    put_integer(object, "cpuid_stepping", cpu->cpuid_stepping);
    put_integer(object, "max_mhz", cpu->cpu_max_mhz);
    put_integer(object, "min_mhz", cpu->cpu_min_mhz);
    put_integer(object, "cpus", cpu->totalcpus);
    put_integer(object, "threads_per_core", cpu->threads);
    put_integer(object, "cores_per_socket", cpu->cores);
    put_integer(object, "sockets", cpu->sockets);
    put_integer(object, "numa_nodes", cpu->nnodes);
    put_text(object, "hypervisor", cpu->virtualized ? cpu->virtual_vendor_string : NULL);
    put_integer(object, "counters", machine->counters);
    put_flag(object, "fast_counter_read", machine->reads_fast);
}

json_t *begin_listing(bool json, const char *title, const machine_t *machine) {
    if (!json) {
        puts(title);
        print_machine(machine);
        return NULL;
    }
    json_t *document = new_document();
    put_machine(put_object(document, "machine"), machine);
    return document;
}
