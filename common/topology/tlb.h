/* TLBs, which hwloc leaves out and only x86 CPUs describe. */
#ifndef COMMON_TOPOLOGY_TLB_H
#define COMMON_TOPOLOGY_TLB_H

#include <papi.h>
#include <stdint.h>

/* The associativity that PAPI's clients print as "Full". */
enum { FULLY_ASSOCIATIVE = SHRT_MAX };

struct cpuid {
    uint32_t eax, ebx, ecx, edx;
};
typedef struct cpuid cpuid_fn(uint32_t leaf, uint32_t subleaf);

/* Asks this CPU. All is 0 for a leaf that it lacks. */
cpuid_fn run_cpuid;

/* Adds an entry for each TLB and each page size of 64-bit mode that it holds. */
void describe_tlbs(int vendor, cpuid_fn *cpuid, PAPI_mh_info_t *memory);

#endif
