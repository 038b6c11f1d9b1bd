/* The id by which tables and event files name a model of CPU. */
#ifndef COMMON_EVENT_TABLES_CPU_ID_H
#define COMMON_EVENT_TABLES_CPU_ID_H

#include <stdbool.h>
#include <stdint.h>

#define CPU_ID_FILE "/proc/cpuinfo"

enum { CPU_ID_SIZE = 96 };

/* Gives the first CPU's, such as "GenuineIntel-6-8F-8", "AuthenticAMD-25-11-1" or
 * "arm-41-d0c-r3p1", or "" if the file is hidden or names no model. Returns false and sets errno on
 * any other trouble. */
bool cpu_id_read(char id[CPU_ID_SIZE]);

/* That of an Arm core with this MIDR register. */
void cpu_id_of_midr(uint64_t midr, char id[CPU_ID_SIZE]);

#endif
