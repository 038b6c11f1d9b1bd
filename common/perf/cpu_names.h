/* The names that choose this machine's sections of event files. */
#ifndef COMMON_PERF_CPU_NAMES_H
#define COMMON_PERF_CPU_NAMES_H

/* Lists, ending in NULL: the model, such as "GenuineIntel-6-8F-8", "AuthenticAMD-25-11-1" or
 * "arm-41-d0c-r3p1", unless LIBPFM_FORCE_PMU is set; libpfm4's core PMUs; "perf"; "generic".
 * Call it in init or survey. The list lasts until the next call. */
int perf_cpu_names(const char *const **list);

#endif
