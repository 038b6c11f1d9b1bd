/* A run, or a comparison, as one web page. */
#ifndef TOOLS_PAPI_REPORT_PAGE_H
#define TOOLS_PAPI_REPORT_PAGE_H

#include "papi_report/comparison.h"

/* The run must be flat or have `by_name`. */
void print_page(const struct view *view, const struct groups *groups);
void print_diff_page(const struct comparison *comparison, const struct view *view);

#endif
