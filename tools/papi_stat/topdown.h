/* The topdown tree among a summary's metrics. */
#ifndef TOOLS_PAPI_STAT_TOPDOWN_H
#define TOOLS_PAPI_STAT_TOPDOWN_H

#include "papi_stat/summary.h"

/* Whether the table leaves a row out, since the tree that was asked for stands for it. */
bool topdown_replaces(const struct summary *summary, const struct row *row);

/* Neither prints anything if there is no tree, nor the first unless it was asked for. */
void print_topdown(FILE *stream, struct summaries summaries);
void print_json_topdown(struct json *json, const struct summary *summary);

#endif
