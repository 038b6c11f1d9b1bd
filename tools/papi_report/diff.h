/* A comparison in tables, JSON and CSV, and as a verdict. Each takes a view of its `all`. */
#ifndef TOOLS_PAPI_REPORT_DIFF_H
#define TOOLS_PAPI_REPORT_DIFF_H

#include "papi_report/comparison.h"
#include "papi_report/table.h"

struct layout diff_layout(const struct comparison *comparison);

void print_diff(const struct comparison *comparison, const struct view *view);
void export_diff_json(const struct comparison *comparison, const struct view *view);
void export_diff_csv(const struct comparison *comparison, const struct view *view);

enum { STATUS_GREW = 3 };

/* Names on standard error each inclusive value that grew by more than `percent` and beyond the
 * noise, and returns the exit status. That is a failure if something could not be compared: a
 * partial value, or with `needs_each_column` a column that either side lacks. */
int judge_growth(const struct comparison *comparison, const struct view *view, double percent,
                 bool needs_each_column);

#endif
