/* Answers the device queries. It has no events. */
#include "common/topology/topology.h"

#include <papi_plugin.h>
#include <stdbool.h>

static const papi_host_t *host;
static PAPI_hw_info_t cpu;
static struct numa_layout numa;

/* At the first query, not in init, which also runs for clients that only list the components. */
static int describe_machine(void) {
    static bool described;
    int status = described ? PAPI_OK : topology_describe(&cpu, &numa, host->fail);
    described = status == PAPI_OK;
    return status;
}

static int give_text(void *value, const char *text) {
    *(const char **)value = text;
    return PAPI_OK;
}

static int give_number(void *value, int number) {
    *(int *)value = number;
    return PAPI_OK;
}

static int type_attribute(int type, PAPI_dev_type_attr_e attribute, void *value) {
    bool is_cpu = type == PAPI_DEV_TYPE_ID__CPU;
    int status = is_cpu ? describe_machine() : PAPI_OK;
    if (status != PAPI_OK) return status;
    const char *gpu_vendor = type == PAPI_DEV_TYPE_ID__CUDA ? "NVIDIA" : "AMD/ATI";
    switch (attribute) {
    case PAPI_DEV_TYPE_ATTR__INT_PAPI_ID: return give_number(value, type);
    case PAPI_DEV_TYPE_ATTR__INT_VENDOR_ID: return give_number(value, is_cpu ? cpu.vendor : 0);
    case PAPI_DEV_TYPE_ATTR__INT_COUNT: return give_number(value, is_cpu);
    case PAPI_DEV_TYPE_ATTR__CHAR_NAME:
        return give_text(value, is_cpu ? cpu.vendor_string : gpu_vendor);
    case PAPI_DEV_TYPE_ATTR__CHAR_STATUS:
        return give_text(value, is_cpu ? "Device Initialized"
                                       : "No working component describes them; see "
                                         "papi_component_avail");
    }
    return host->fail(PAPI_EINVAL, "%d is no PAPI_DEV_TYPE_ATTR__ constant", (int)attribute);
}

/* The cache attributes are four fields, each for four caches. One that is absent has zeros. */
static int cache_attribute(PAPI_dev_attr_e attribute) {
    static const struct {
        int level, holds;
    } CACHES[] = {{0, PAPI_MH_TYPE_INST},
                  {0, PAPI_MH_TYPE_DATA},
                  {1, PAPI_MH_TYPE_DATA},
                  {2, PAPI_MH_TYPE_DATA}};
    unsigned index = attribute - PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE, which = index % 4;
    for (int i = 0; i < PAPI_MH_MAX_LEVELS; i++) {
        PAPI_mh_cache_info_t cache = cpu.mem_hierarchy.level[CACHES[which].level].cache[i];
        int fields[] = {cache.size, cache.line_size, cache.num_lines, cache.associativity};
        if (cache.type & CACHES[which].holds) return fields[index / 4];
    }
    return 0;
}

static int node_attribute(int node, const unsigned *by_node, void *value) {
    if (node >= 0 && node < numa.nodes) return give_number(value, (int)by_node[node]);
    return host->fail(PAPI_EINVAL, "the NUMA nodes are 0 to %d, not %d", numa.nodes - 1, node);
}

static int node_of_thread(int thread, void *value) {
    if (thread >= 0 && thread < TOPOLOGY_MAX_THREADS && numa.node_of_thread[thread] >= 0)
        return give_number(value, numa.node_of_thread[thread]);
    return host->fail(PAPI_EINVAL, "there is no hardware thread %d online", thread);
}

static int cpu_attribute(PAPI_dev_attr_e attribute, void *value) {
    switch (attribute) {
    case PAPI_DEV_ATTR__CPU_CHAR_NAME: return give_text(value, cpu.model_string);
    case PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE ... PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_ASSOC:
        return give_number(value, cache_attribute(attribute));
    case PAPI_DEV_ATTR__CPU_UINT_SOCKET_COUNT: return give_number(value, cpu.sockets);
    case PAPI_DEV_ATTR__CPU_UINT_NUMA_COUNT: return give_number(value, cpu.nnodes);
    case PAPI_DEV_ATTR__CPU_UINT_CORE_COUNT: return give_number(value, cpu.cores);
    case PAPI_DEV_ATTR__CPU_UINT_THREAD_COUNT: return give_number(value, cpu.totalcpus);
    case PAPI_DEV_ATTR__CPU_UINT_FAMILY: return give_number(value, cpu.cpuid_family);
    case PAPI_DEV_ATTR__CPU_UINT_MODEL: return give_number(value, cpu.cpuid_model);
    case PAPI_DEV_ATTR__CPU_UINT_STEPPING: return give_number(value, cpu.cpuid_stepping);
    default: return host->fail(PAPI_ENOSUPP, "%d is no attribute of a CPU", (int)attribute);
    }
}

static int device_attribute(int type, int device, PAPI_dev_attr_e attribute, void *value) {
    if (type != PAPI_DEV_TYPE_ID__CPU)
        return host->fail(PAPI_ENOSUPP, "%s describes only CPUs", host->name);
    int status = describe_machine();
    if (status != PAPI_OK) return status;
    /* For these three, `device` is a node or a hardware thread. */
    if (attribute == PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE)
        return node_attribute(device, numa.megabytes, value);
    if (attribute == PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA)
        return node_attribute(device, numa.threads, value);
    if (attribute == PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY)
        return node_of_thread(device, value);
    if (device == 0) return cpu_attribute(attribute, value);
    return host->fail(PAPI_EINVAL, "all CPUs together are device 0; there is no device %d", device);
}

static int init(const papi_host_t *given,
                __attribute__((unused)) papi_capabilities_t *capabilities) {
    host = given;
    return PAPI_OK;
}

static int list(__attribute__((unused)) const papi_host_t *given,
                __attribute__((unused)) const papi_event_t *parent,
                __attribute__((unused)) papi_emit_fn *emit, __attribute__((unused)) void *sink) {
    return PAPI_OK;
}

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER,
                                   .init = init,
                                   .list = list,
                                   .option_names = (const char *const[]){NULL},
                                   .device_type_attribute = type_attribute,
                                   .device_attribute = device_attribute};
