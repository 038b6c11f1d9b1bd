/* What the files that write a report share. */
#ifndef MEASURE_REPORT_TIMELINE_H
#define MEASURE_REPORT_TIMELINE_H

#include "measure/report.h"

/* After the thread's records have been given their ids. */
void report_write_timeline(struct json *json, const struct report *report,
                           const struct thread_records *thread);

bool report_has_levels(const struct plan *plan, const long long *growth);
void report_write_levels(struct json *json, const struct plan *plan, const long long *growth);

#endif
