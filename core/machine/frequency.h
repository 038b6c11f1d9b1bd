#ifndef CORE_MACHINE_FREQUENCY_H
#define CORE_MACHINE_FREQUENCY_H

#include <stdint.h>

/* The CPU's highest clock rate, as in PAPI_hw_info_t.cpu_max_mhz; never 0. The first call reads
 * files, and later ones are safe in a signal handler. */
int64_t machine_max_hertz(void);

/* Its lowest clock rate, or the highest if the kernel tells of no range. Reads files. */
int64_t machine_min_hertz(void);

#endif
