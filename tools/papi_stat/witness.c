#include "papi_stat/witness.h"

void witness_start(struct witness *witness, struct counters *counters) {
    *witness = (struct witness){.set = PAPI_NULL};
    if (counters->target.kind != TARGET_TASK) return;
    int *set = &witness->set;
    if (PAPI_create_eventset(set) == PAPI_OK &&
        PAPI_assign_eventset_component(*set, PAPI_get_component_index("perf_event")) == PAPI_OK &&
        counters_aim_at_task(*set, &counters->target) == PAPI_OK &&
        PAPI_add_named_event(*set, "perf::TASK-CLOCK") == PAPI_OK &&
        (!counters->target.from_exec ||
         PAPI_add_named_event(*set, "perf::PAGE-FAULTS") == PAPI_OK) &&
        PAPI_start(*set) == PAPI_OK)
        counters->cpu_time = &witness->seen[SEEN_CPU_TIME];
    else
        witness_stop(witness);
}

void witness_read(struct witness *witness) {
    if (witness->set != PAPI_NULL) PAPI_read(witness->set, witness->seen);
}

void witness_stop(struct witness *witness) { counters_destroy_set(&witness->set); }

/* Every program faults at its first instruction. But at the exec of one that changes the user or
 * the group, or that may not be read, the kernel ends all counting without an error. */
bool witness_was_shut_out(const struct witness *witness) {
    return witness->seen[SEEN_CPU_TIME] > 0 && witness->seen[SEEN_FAULTS] == 0;
}
