/* One run in tables. */
#ifndef TOOLS_PAPI_REPORT_SUMMARY_H
#define TOOLS_PAPI_REPORT_SUMMARY_H

#include "papi_report/table.h"

extern const struct heading summary_headings[];

/* Its context points to run_seconds. */
fill_row_fn fill_summary_row;

/* Prints `prefix`, and what ran where. */
void print_run_line(const char *prefix, const struct run *run);

void print_summary(const struct view *view);

#endif
