/* Two software events beside the chosen ones, which tell how long a task and its children ran, and
 * whether the kernel let them be counted. */
#ifndef TOOLS_PAPI_STAT_TASK_CLOCK_H
#define TOOLS_PAPI_STAT_TASK_CLOCK_H

#include "measure/collector.h"

enum { TASK_CPU_TIME, TASK_FAULTS, TASK_VALUES };

struct task_clock {
    int set; /* PAPI_NULL if there is none */
    long long values[TASK_VALUES];
};

/* Gives `collector` their clock, so the struct must stay in its place. */
void task_clock_start(struct task_clock *task_clock, struct collector *collector);
void task_clock_read(struct task_clock *task_clock);
void task_clock_stop(struct task_clock *task_clock);

/* For a task that is counted from its exec. */
bool task_clock_exec_was_denied(const struct task_clock *task_clock);

#endif
