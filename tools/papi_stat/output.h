/* Where results go: a stream in the chosen form, and under a launcher the run's folder. */
#ifndef TOOLS_PAPI_STAT_OUTPUT_H
#define TOOLS_PAPI_STAT_OUTPUT_H

#include "papi_stat/summary.h"

struct output_settings {
    const char *file;
    bool json, csv, save;
};

/* Fails the tool if the results would have nowhere to go. An existing file keeps its contents until
 * there is something to print. `region` names the records of the report. */
void output_open(const struct output_settings *settings, const struct plan *plan,
                 const char *subject, const char *region);

void output_interval(const struct sample *sample, double at);

/* `note` follows a table, unless it is NULL. Returns false, having said why, if results were lost.
 */
bool output_total(const struct sample *samples, size_t count, int exit_status, const char *note);

#endif
