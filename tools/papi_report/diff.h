/* Two runs side by side. */
#ifndef TOOLS_PAPI_REPORT_DIFF_H
#define TOOLS_PAPI_REPORT_DIFF_H

#include "papi_report/figures.h"

/* Gives `after` the regions and columns that only `before` has, without values, and ties each
 * region to its match. The functions below take a view of `after`. */
void align_runs(const struct run *before, struct run *after);

void print_diff(const struct run *before, const struct view *after);
void export_diff_json(const struct run *before, const struct view *after);
void export_diff_csv(const struct run *before, const struct view *after);

#endif
