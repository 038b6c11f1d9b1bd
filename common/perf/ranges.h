/* Lists such as "0-3,8", which sysfs uses for CPUs and for bits. */
#ifndef COMMON_PERF_RANGES_H
#define COMMON_PERF_RANGES_H

#include <stdbool.h>
#include <stdint.h>

/* Sets those bits, and clears the others, of `limit`, a multiple of 64. Returns false if the list
 * is malformed or goes beyond the limit. */
bool perf_ranges_parse(const char *text, uint64_t *bits, unsigned limit);

#endif
