/* Writing the regions' report: at exit, at a fatal signal, at a checkpoint and on request. */
#ifndef MEASURE_REGIONS_SAVING_H
#define MEASURE_REGIONS_SAVING_H

#include "measure/report.h"

/* At a process's first region. `threads` is the first of a list that grows. */
void saving_begin(const struct report *description, struct thread_records *threads);

/* Returns whether the report was written. */
bool saving_checkpoint(void);

/* For the handler of a signal that is about to end the process. It neither allocates nor locks. An
 * exit in another thread waits from then on, unless saving_resume says that the process lives. */
void saving_before_death(const char *signal_name);
void saving_resume(void);

#endif
