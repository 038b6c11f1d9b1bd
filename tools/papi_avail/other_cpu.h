/* The option --cpu: presets as another CPU's table defines them. */
#ifndef TOOLS_PAPI_AVAIL_OTHER_CPU_H
#define TOOLS_PAPI_AVAIL_OTHER_CPU_H

#include "common/command/tool.h"

void complete_tables(const char *begun);

/* Reads a table by its name, or that of a CPU that it serves. An unknown name fails the tool with
 * the known ones. */
void load_table(const char *name);

/* Replaces what depends on the CPU with what the loaded table says. */
void apply_table(PAPI_event_info_t *preset);

#endif
