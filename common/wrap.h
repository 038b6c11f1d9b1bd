/* Counters that run from 0 to wrap - 1 and start again. */
#ifndef COMMON_WRAP_H
#define COMMON_WRAP_H

#include <stdint.h>

/* Returns the total that follows `earlier` when the counter shows `raw`. It is right if the counter
 * has made less than one turn since, and `raw` was read after `earlier` was known. */
static inline uint64_t total_after_wraps(uint64_t earlier, uint64_t raw, uint64_t wrap) {
    uint64_t from = earlier % wrap, to = raw % wrap;
    return earlier + (to >= from ? to - from : wrap - from + to);
}

#endif
