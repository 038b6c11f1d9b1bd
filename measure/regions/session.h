/* The regions of the whole process: the threads and their plan. */
#ifndef MEASURE_REGIONS_SESSION_H
#define MEASURE_REGIONS_SESSION_H

#include "common/thread_local.h"
#include "measure/regions/counting.h"

/* NULL until the thread's first region. Threads outlast their end, for the report. */
extern THREAD_LOCAL struct region_thread *own_thread;

/* False with PAPI_EVENTS=NONE, and once the report is written. Call it before the others. */
bool session_is_on(void);

/* Gives the calling thread a running collector, and an own_thread if it has none. */
int session_start_thread(void);

/* Shuts all threads out of further calls, without waiting for those that are in one. */
void session_end(void);

#endif
