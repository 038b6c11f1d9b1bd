#include "papi_stat/task_clock.h"

void task_clock_start(struct task_clock *task_clock, struct collector *collector) {
    *task_clock = (struct task_clock){.set = PAPI_NULL};
    if (collector->target.kind != TARGET_TASK) return;
    int *set = &task_clock->set;
    if (PAPI_create_eventset(set) == PAPI_OK &&
        PAPI_assign_eventset_component(*set, PAPI_get_component_index("perf_event")) == PAPI_OK &&
        collector_aim_at_task(*set, &collector->target) == PAPI_OK &&
        PAPI_add_named_event(*set, "perf::TASK-CLOCK") == PAPI_OK &&
        (!collector->target.from_exec ||
         PAPI_add_named_event(*set, "perf::PAGE-FAULTS") == PAPI_OK) &&
        PAPI_start(*set) == PAPI_OK)
        collector->cpu_time = &task_clock->values[TASK_CPU_TIME];
    else
        task_clock_stop(task_clock);
}

void task_clock_read(struct task_clock *task_clock) {
    if (task_clock->set != PAPI_NULL) PAPI_read(task_clock->set, task_clock->values);
}

void task_clock_stop(struct task_clock *task_clock) { collector_destroy_set(&task_clock->set); }

/* Every program faults at its first instruction. But at the exec of one that changes the user or
 * the group, or that may not be read, the kernel ends all counting without an error. */
bool task_clock_exec_was_denied(const struct task_clock *task_clock) {
    return task_clock->values[TASK_CPU_TIME] > 0 && task_clock->values[TASK_FAULTS] == 0;
}
