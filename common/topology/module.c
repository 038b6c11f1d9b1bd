/* hwloc opens its plugins for the first topology, under a lock of its own, and closes them with the
 * last. This one is made while the loader's lock is held anyway, and kept, so that no later one
 * waits for the loader under hwloc's lock or ours. */
#include "common/topology/topology.h"

#include <hwloc.h>

__attribute__((constructor)) static void keep_hwloc_loaded(void) {
    static hwloc_topology_t kept;
    if (!topology_untrusted_variable()) hwloc_topology_init(&kept);
}
