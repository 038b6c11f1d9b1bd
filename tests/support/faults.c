#include "support/faults.h"

#include "support/workload.h"

#include <papi.h>

__attribute__((noinline)) static void touch_stack(void) {
    volatile char stack[32768];
    for (unsigned at = 0; at < sizeof stack; at += 1024) stack[at] = 0;
}

int create_fault_set(void) {
    int set = PAPI_NULL, result = PAPI_library_init(PAPI_VER_CURRENT);
    if (result > 0) result = PAPI_create_eventset(&set);
    if (result == PAPI_OK) result = PAPI_add_named_event(set, "perf::PAGE-FAULTS");
    touch_stack();
    touch_pages(1);
    return result == PAPI_OK ? set : result;
}

long long count_faults(int set, long pages) {
    long long counts[8] = {0};
    int result = PAPI_start(set);
    touch_pages(pages);
    if (result == PAPI_OK) result = PAPI_stop(set, counts);
    return result == PAPI_OK ? counts[0] : result;
}
