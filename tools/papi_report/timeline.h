/* The values of a file's visits in the columns of a view, for the trace and the chart over time. */
#ifndef TOOLS_PAPI_REPORT_TIMELINE_H
#define TOOLS_PAPI_REPORT_TIMELINE_H

#include "papi_report/columns.h"
#include "papi_report/figures.h"

struct timeline {
    struct run *run; /* has the file's columns, and nothing else */
    struct links links;
    const struct column **columns; /* its own for each of the view's, or NULL */
    double offset;                 /* nanoseconds from the run's beginning to this process's */
};

struct timeline timeline_open(const struct view *view, struct report_file *file,
                              const struct groups *groups);
void timeline_close(struct timeline *timeline);

/* Sets amounts as wide as the timeline's run. Metrics are not evaluated. */
void amounts_of_visit(const struct timeline *timeline, const struct visit *visit,
                      struct amounts *amounts);

#endif
