/* What /proc says of other processes. */
#ifndef TOOLS_PAPI_STAT_TASKS_H
#define TOOLS_PAPI_STAT_TASKS_H

#include "papi_stat/numbers.h"

/* The process that has this thread, or 0 with errno set. */
int process_of(int thread);

/* Adds its threads, which may include dead ones. */
void process_list_threads(int process, struct numbers *threads);

/* Whether it has not begun to exit. A process may outlive its first thread. */
bool thread_is_live(int thread);
bool process_is_live(int process);

#endif
