/* The vendor's metrics on the command line. */
#ifndef TOOLS_PAPI_STAT_METRIC_LIST_H
#define TOOLS_PAPI_STAT_METRIC_LIST_H

#include "common/command/tool.h"

/* Returns one list for choose_metrics, or NULL if neither option was given. `level` is that of
 * --topdown, "" for the usual one, or NULL. */
char *join_metric_options(const text_list_t *lists, const char *level, char **command);

/* Fails the tool if there are none. */
void list_metrics(bool as_json);

void complete_metrics(const char *begun);

#endif
