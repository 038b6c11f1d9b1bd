/* A summary in the fields of `perf stat -x`, for the scripts that read those. */
#ifndef TOOLS_PAPI_STAT_SEPARATED_H
#define TOOLS_PAPI_STAT_SEPARATED_H

#include "papi_stat/summary.h"

void print_separated(FILE *stream, const char *separator, const struct named_events *named,
                     struct summaries summaries);

#endif
