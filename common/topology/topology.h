/* The machine as hwloc and the CPU describe it. This folder is not part of libpapi: it is linked
 * into lib/papi/private/topology.so and into the plugin that answers device queries. */
#ifndef COMMON_TOPOLOGY_TOPOLOGY_H
#define COMMON_TOPOLOGY_TOPOLOGY_H

#include <papi.h>

/* Linux allows no more than this. */
enum { TOPOLOGY_MAX_NODES = 1024, TOPOLOGY_MAX_THREADS = 8192 };

/* Threads have the kernel's numbers. Nodes are in its order but without gaps, since clients index
 * arrays with them. */
struct numa_layout {
    int nodes;
    unsigned megabytes[TOPOLOGY_MAX_NODES];
    unsigned threads[TOPOLOGY_MAX_NODES];
    short node_of_thread[TOPOLOGY_MAX_THREADS]; /* -1 for one that is offline */
};

/* Fills all of `info` but the clock rates, and `numa` unless that is NULL. A failure is what `fail`
 * returned. */
__attribute__((visibility("default"))) int
topology_describe(PAPI_hw_info_t *info, struct numa_layout *numa,
                  int (*fail)(int code, const char *format, ...));

/* hwloc's variables choose files and plugins, and it heeds them in any process. Returns one that is
 * set in a process with raised privileges, or NULL. */
const char *topology_untrusted_variable(void);

#endif
