/* The page's chart over time. */
#ifndef TOOLS_PAPI_REPORT_TIME_CHART_H
#define TOOLS_PAPI_REPORT_TIME_CHART_H

#include "papi_report/columns.h"
#include "papi_report/figures.h"

/* Prints a section, or nothing if the run has no timeline. It must be flat or have `by_name`. */
void print_time_chart(const struct view *view, const struct groups *groups);

#endif
