/* A summary as a table for people, as CSV and as JSON. */
#ifndef TOOLS_PAPI_STAT_FORMATS_H
#define TOOLS_PAPI_STAT_FORMATS_H

#include "papi_stat/summary.h"

void print_table(FILE *stream, const struct summary *summary, const char *subject);

void print_csv_header(FILE *stream);
void print_csv(FILE *stream, const struct summary *summary);

/* Writes members of an object that is open. */
void print_json_rows(struct json *json, const struct summary *summary);

#endif
