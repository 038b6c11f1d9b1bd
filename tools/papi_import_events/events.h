/* A table's file of events. */
#ifndef TOOLS_PAPI_IMPORT_EVENTS_EVENTS_H
#define TOOLS_PAPI_IMPORT_EVENTS_EVENTS_H

#include "source.h"

/* Returns how many events it wrote. */
size_t write_events(const source_table_t *table, bool facts_only);

#endif
