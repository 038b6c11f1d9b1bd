#ifndef TOOLS_PAPI_REPORT_ARRAYS_H
#define TOOLS_PAPI_REPORT_ARRAYS_H

#include "common/command/tool.h"

/* Makes room for element `count` of an array that only ever grows by this call. */
static inline void *with_room(void *array, size_t count, size_t size) {
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? tool_resize(array, count ? 2 * count : 1, size) : array;
}

/* For the comparisons that qsort takes. */
#define ORDER_OF(one, other) (((one) > (other)) - ((one) < (other)))

#endif
