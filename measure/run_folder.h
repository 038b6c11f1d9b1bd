/* The folder in which the processes of a run leave their reports. A process has one report. */
#ifndef MEASURE_RUN_FOLDER_H
#define MEASURE_RUN_FOLDER_H

#include "measure/report.h"

/* Returns the absolute path of `name` in PAPI_OUTPUT_DIRECTORY or the working directory, or NULL.
 * That it could not be written is a problem now, and not only when the run is over. */
char *run_folder_locate(const char *name);

/* The rest neither allocate nor lock, and one thread at a time may call them. A failure is a
 * problem. */

/* For the start of a run. Renames an earlier run's folder, so that it cannot pass for this one's,
 * and decides report->run.id. A rank of a job also leaves a report without records, by which its
 * next run knows that it is the next. */
bool run_folder_claim(const char *folder, struct report *report);

/* Puts the report there whole, or not at all. It replaces only this process's previous one. */
bool run_folder_publish(const char *folder, struct report *report);

#endif
