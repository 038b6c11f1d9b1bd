/* The folder in which the processes of a run leave their reports. */
#ifndef MEASURE_RUN_FOLDER_H
#define MEASURE_RUN_FOLDER_H

#include "measure/report.h"

/* Returns the absolute path of `name` in PAPI_OUTPUT_DIRECTORY or the working directory, or NULL.
 * That it could not be written is a problem now, and not only when the run is over. */
char *run_folder_locate(const char *name);

/* Puts the report there whole, or not at all, and overwrites nothing. If the folder is an earlier
 * run's, it is renamed first. A failure is a problem. */
bool run_folder_publish(const char *folder, const struct report *report);

#endif
