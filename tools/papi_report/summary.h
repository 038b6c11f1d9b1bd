/* One run in tables. */
#ifndef TOOLS_PAPI_REPORT_SUMMARY_H
#define TOOLS_PAPI_REPORT_SUMMARY_H

#include "papi_report/table.h"

struct layout summary_layout(void);

/* Prints `prefix`, what ran where and when, and whether it was cut short. */
void print_run_lines(const char *prefix, const struct run *run);

void print_summary(const struct view *view, bool with_findings);
/* With a row for each of the regions' samples. */
void print_samples(const struct view *view);

#endif
