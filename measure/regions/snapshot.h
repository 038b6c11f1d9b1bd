/* Copies a thread's numbers into its records, for a report. The thread is not stopped, and may be
 * the caller, interrupted anywhere by a signal. Nothing here allocates or locks. */
#ifndef MEASURE_REGIONS_SNAPSHOT_H
#define MEASURE_REGIONS_SNAPSHOT_H

#include "measure/regions/counting.h"

/* Open visits count up to now or, without `counts_open`, are left out as a problem. */
void snapshot_take(struct region_thread *thread, bool is_own, bool counts_open);

/* Once the report is written. */
void snapshot_release(struct region_thread *thread);

#endif
