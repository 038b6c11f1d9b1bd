/* A run's timelines as trace-event JSON, which Perfetto opens. */
#ifndef TOOLS_PAPI_REPORT_TRACE_H
#define TOOLS_PAPI_REPORT_TRACE_H

#include "papi_report/columns.h"
#include "papi_report/figures.h"

void export_trace(const struct view *view, const struct groups *groups);

#endif
