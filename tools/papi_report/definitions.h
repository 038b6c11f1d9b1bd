/* Notes on events of one name that were not made of the same native events. */
#ifndef TOOLS_PAPI_REPORT_DEFINITIONS_H
#define TOOLS_PAPI_REPORT_DEFINITIONS_H

#include "papi_report/run.h"

/* Keeps the file's definitions in the run, and notes where an earlier file had another. */
void definitions_add(struct run *run, const struct report_file *file);

/* Notes in `after` where the two runs differ, or only one of them says. */
void definitions_compare(const struct run *before, struct run *after);

#endif
