/* The regions of the whole process: the user's choices, the threads, and the report at exit. */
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

bool session_keeps_each_visit(void);

#endif
