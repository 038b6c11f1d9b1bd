/* A run as one web page, which has no script and loads nothing. */
#ifndef TOOLS_PAPI_REPORT_PAGE_H
#define TOOLS_PAPI_REPORT_PAGE_H

#include "papi_report/figures.h"

void print_page(const struct view *view);

#endif
