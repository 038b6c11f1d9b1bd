/* Who made the CPU, and whether it is a virtual one. */
#ifndef COMMON_TOPOLOGY_IDENTITY_H
#define COMMON_TOPOLOGY_IDENTITY_H

#include <papi.h>

/* `cpuinfo` is the start of /proc/cpuinfo, from which hwloc 2.9 takes nothing on arm64. */
void identify_cpu(const char *cpuinfo, PAPI_hw_info_t *info);
void identify_hypervisor(PAPI_hw_info_t *info);

#endif
