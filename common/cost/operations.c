#include "common/cost/operations.h"

const char *const operation_names[OPERATION_COUNT] = {
    "loop latency", "PAPI_start/stop", "PAPI_read", "PAPI_read_ts", "PAPI_accum", "PAPI_reset"};

static inline int perform(operation_t operation, int set, long long *values) {
    long long cycles;
    switch (operation) {
    case START_STOP: {
        int result = PAPI_start(set);
        return result == PAPI_OK ? PAPI_stop(set, values) : result;
    }
    case READ: return PAPI_read(set, values);
    case READ_TS: return PAPI_read_ts(set, values, &cycles);
    case ACCUM: return PAPI_accum(set, values);
    case RESET: return PAPI_reset(set);
    default: return PAPI_OK;
    }
}

void time_operation(operation_t operation, int set, samples_t samples) {
    long long values[MOST_EVENTS] = {0};
    bool needs_running_set = operation > START_STOP;
    if (needs_running_set) tool_check(PAPI_start(set), "cannot start counting");
    /* The first call pays for page faults and symbol binding, so it is not timed. */
    int result = perform(operation, set, values);
    for (size_t i = 0; i < samples.count && result == PAPI_OK; i++) {
        long long before = PAPI_get_real_cyc();
        result = perform(operation, set, values);
        samples.values[i] = PAPI_get_real_cyc() - before;
    }
    tool_check(result, "%s failed", operation_names[operation]);
    if (needs_running_set) tool_check(PAPI_stop(set, NULL), "cannot stop counting");
}

int new_set(void) {
    int set = PAPI_NULL;
    tool_check(PAPI_create_eventset(&set), "cannot create an event set");
    return set;
}

void free_set(int set) {
    tool_check(PAPI_cleanup_eventset(set), "cannot empty an event set");
    tool_check(PAPI_destroy_eventset(&set), "cannot destroy an event set");
}
