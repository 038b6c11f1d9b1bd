/* A summary as a table for people, as CSV and as JSON. */
#ifndef TOOLS_PAPI_STAT_FORMATS_H
#define TOOLS_PAPI_STAT_FORMATS_H

#include "papi_stat/summary.h"

/* What is said of a total besides its figures. */
struct remarks {
    const char *cut_short; /* as in a report, or NULL */
    const char *note;      /* follows a table, or NULL */
};

void print_table(FILE *stream, bool is_for_terminal, const struct subject *subject,
                 struct summaries summaries, struct remarks remarks);

#define CSV_HEADER "at,kind,name,value,unit,stddev,share"
void print_csv_header(FILE *stream, const struct subject *subject);
void print_csv(FILE *stream, struct summaries summaries, struct remarks remarks);

/* Writes members of an object that is open. */
void print_json_rows(struct json *json, struct summaries summaries);

/* Returns a copy, allocated, in which nothing can command a terminal or end a line. */
char *plain_text(const char *text);

#endif
