/* The counter calls that PAPI 6 dropped. */
#include "base/error.h"
#include "common/thread_local.h"
#include "compat/own_set.h"

#include <string.h>

static THREAD_LOCAL struct own_set set;

int PAPI_num_counters(void) {
    int result = own_set_init_library();
    return result == PAPI_OK ? PAPI_num_hwctrs() : result;
}

int PAPI_start_counters(int *codes, int count) {
    if (!codes) return fail_null("codes");
    if (count < 1) return failure(PAPI_EINVAL, "`count` must be at least 1");
    if (own_set_is_running(&set))
        return failure(PAPI_EISRUN, "this thread's counters are running: call PAPI_stop_counters");
    return own_set_start(&set, codes, count, count);
}

static int require_running(const long long *values, int count) {
    if (!own_set_is_running(&set))
        return failure(PAPI_ENOTRUN, "this thread has not called PAPI_start_counters");
    if (values && count < set.events)
        return failure(PAPI_EINVAL, "`values` has room for %d of the %d running counters", count,
                       set.events);
    return PAPI_OK;
}

int PAPI_accum_counters(long long *values, int count) {
    int result = require_running(values, count);
    return result == PAPI_OK ? PAPI_accum(set.handle, values) : result;
}

/* Accumulating into zeros reads and resets at one instant, so no count falls between the two. */
int PAPI_read_counters(long long *values, int count) {
    if (!values) return fail_null("values");
    int result = require_running(values, count);
    if (result != PAPI_OK) return result;
    memset(values, 0, (size_t)set.events * sizeof *values);
    return PAPI_accum(set.handle, values);
}

int PAPI_stop_counters(long long *values, int count) {
    int result = require_running(values, count);
    return result == PAPI_OK ? own_set_stop(&set, values) : result;
}
