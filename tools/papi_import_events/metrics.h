/* A table's file of metrics. */
#ifndef TOOLS_PAPI_IMPORT_EVENTS_METRICS_H
#define TOOLS_PAPI_IMPORT_EVENTS_METRICS_H

#include "source.h"

/* Returns how many metrics it wrote. */
size_t write_metrics(const source_table_t *table, bool facts_only);

#endif
