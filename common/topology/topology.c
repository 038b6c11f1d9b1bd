#include "common/topology/topology.h"

#include "common/topology/identity.h"
#include "common/topology/tlb.h"

#include <errno.h>
#include <hwloc.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static int count_of(hwloc_topology_t topology, hwloc_obj_type_t type) {
    int count = hwloc_get_nbobjs_by_type(topology, type);
    return count > 0 ? count : 1;
}

/* The first CPU stands for all, where they differ. */
static int threads_in_first(hwloc_topology_t topology, hwloc_obj_type_t type) {
    hwloc_obj_t object = hwloc_get_obj_by_type(topology, type, 0);
    int threads = object ? hwloc_bitmap_weight(object->cpuset) : 0;
    return threads > 0 ? threads : 1;
}

static void describe_counts(hwloc_topology_t topology, PAPI_hw_info_t *info) {
    info->totalcpus = count_of(topology, HWLOC_OBJ_PU);
    info->sockets = count_of(topology, HWLOC_OBJ_PACKAGE);
    info->nnodes = count_of(topology, HWLOC_OBJ_NUMANODE);
    info->cores = (count_of(topology, HWLOC_OBJ_CORE) + info->sockets - 1) / info->sockets;
    info->threads = threads_in_first(topology, HWLOC_OBJ_CORE);
    info->ncpu = threads_in_first(topology, HWLOC_OBJ_NUMANODE);
}

static void add_cache(PAPI_mh_info_t *memory, const struct hwloc_cache_attr_s *cache) {
    if (cache->depth < 1 || cache->depth > PAPI_MAX_MEM_HIERARCHY_LEVELS || !cache->size) return;
    PAPI_mh_cache_info_t *slot = memory->level[cache->depth - 1].cache;
    if (slot->type != PAPI_MH_TYPE_EMPTY) slot++; /* a level has one cache, or two if split */
    int size = cache->size < INT_MAX ? (int)cache->size : INT_MAX;
    *slot = (PAPI_mh_cache_info_t){
        .type = cache->type == HWLOC_OBJ_CACHE_DATA          ? PAPI_MH_TYPE_DATA
                : cache->type == HWLOC_OBJ_CACHE_INSTRUCTION ? PAPI_MH_TYPE_INST
                                                             : PAPI_MH_TYPE_UNIFIED,
        .size = size,
        .line_size = (int)cache->linesize,
        .num_lines = cache->linesize ? size / (int)cache->linesize : 0,
        .associativity = cache->associativity < 0 ? FULLY_ASSOCIATIVE : cache->associativity};
    if (memory->levels < (int)cache->depth) memory->levels = (int)cache->depth;
}

static void describe_caches(hwloc_obj_t thread, PAPI_mh_info_t *memory) {
    for (hwloc_obj_t above = thread; above; above = above->parent)
        if (hwloc_obj_type_is_dcache(above->type)) add_cache(memory, &above->attr->cache);
    for (hwloc_obj_t above = thread; above; above = above->parent)
        if (hwloc_obj_type_is_icache(above->type)) add_cache(memory, &above->attr->cache);
}

static void describe_numa(hwloc_topology_t topology, struct numa_layout *numa) {
    memset(numa, 0, sizeof *numa);
    memset(numa->node_of_thread, -1, sizeof numa->node_of_thread);
    for (unsigned number = 0; number < TOPOLOGY_MAX_NODES; number++) {
        hwloc_obj_t node = hwloc_get_numanode_obj_by_os_index(topology, number);
        if (!node) continue;
        int index = numa->nodes++;
        numa->megabytes[index] = (unsigned)(node->attr->numanode.local_memory >> 20);
        /* hwloc gives a node that is only memory the threads near it, which an earlier one has. */
        for (unsigned thread = 0; thread < TOPOLOGY_MAX_THREADS; thread++) {
            if (!hwloc_bitmap_isset(node->cpuset, thread) || numa->node_of_thread[thread] >= 0)
                continue;
            numa->node_of_thread[thread] = (short)index;
            numa->threads[index]++;
        }
    }
}

static bool read_start_of(const char *path, char *text, size_t size) {
    FILE *file = fopen(path, "re");
    if (!file) return false;
    text[fread(text, 1, size - 1, file)] = '\0';
    bool read = !ferror(file);
    fclose(file);
    return read;
}

const char *topology_untrusted_variable(void) {
    for (char **entry = environ; getauxval(AT_SECURE) && entry && *entry; entry++)
        if (strncmp(*entry, "HWLOC_", 6) == 0) return *entry;
    return NULL;
}

static int load(hwloc_topology_t topology) {
    unsigned long flags = HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM;
#if HWLOC_API_VERSION >= 0x20800
    flags |= HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS | HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS;
#endif
#if HWLOC_API_VERSION >= 0x20100
    /* That back end moves the calling thread to each CPU in turn. Where it is absent this fails. */
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
#endif
    return hwloc_topology_set_flags(topology, flags) ||
           hwloc_topology_set_icache_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_ALL) ||
           hwloc_topology_load(topology);
}

int topology_describe(PAPI_hw_info_t *info, struct numa_layout *numa,
                      int (*fail)(int code, const char *format, ...)) {
    const char *variable = topology_untrusted_variable();
    if (variable)
        return fail(PAPI_EPERM, "a process with raised privileges cannot use hwloc with %.*s set",
                    (int)strcspn(variable, "="), variable);
    char cpuinfo[2048];
    if (!read_start_of("/proc/cpuinfo", cpuinfo, sizeof cpuinfo))
        return fail(PAPI_ESYS, "cannot read /proc/cpuinfo: %s", strerror(errno));
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0) return fail(PAPI_ENOMEM, "hwloc is out of memory");
    if (load(topology) != 0) {
        int status = fail(PAPI_ESYS,
                          "hwloc cannot describe this machine: %s; check that /sys is "
                          "mounted, and any HWLOC_* variables",
                          strerror(errno));
        hwloc_topology_destroy(topology);
        return status;
    }
    *info = (PAPI_hw_info_t){0};
    describe_counts(topology, info);
    describe_caches(hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0), &info->mem_hierarchy);
    identify_cpu(cpuinfo, info);
    identify_hypervisor(info);
    describe_tlbs(info->vendor, run_cpuid, &info->mem_hierarchy);
    if (numa) describe_numa(topology, numa);
    hwloc_topology_destroy(topology);
    return PAPI_OK;
}
