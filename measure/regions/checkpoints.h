/* A thread that writes the report every PAPI_HL_CHECKPOINT seconds, while threads with regions
 * live. */
#ifndef MEASURE_REGIONS_CHECKPOINTS_H
#define MEASURE_REGIONS_CHECKPOINTS_H

void checkpoints_add_thread(void);
void checkpoints_remove_thread(void);
void checkpoints_after_fork(void);

#endif
