/* Whether the energy meters that the kernel lists for the dies of a package are all the same one.
 * AMD's covers the package, but Linux 6.9 to 6.11 list it once for each chiplet. Intel's dies have
 * one each. */
#ifndef COMMON_PACKAGE_ENERGY_H
#define COMMON_PACKAGE_ENERGY_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static inline bool dies_share_an_energy_meter(void) {
    char start[128] = ""; /* the vendor is on the second line */
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file) return false;
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    return strstr(start, "AuthenticAMD") || strstr(start, "HygonGenuine");
}

#endif
