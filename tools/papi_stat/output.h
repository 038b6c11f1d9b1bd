/* Where results go: a stream in the chosen form, and under a launcher the run's folder. */
#ifndef TOOLS_PAPI_STAT_OUTPUT_H
#define TOOLS_PAPI_STAT_OUTPUT_H

#include "papi_stat/formats.h"

struct output_settings {
    const char *file, *separator;
    bool json, csv, save;
    bool has_intervals;
};

/* From here on, an earlier run's results cannot pass for this run's, even if it never begins. Both
 * fail the tool if the results would have nowhere to go. */
void output_prepare(const struct output_settings *settings);
void output_begin(const struct measured *measured);

/* Returns false if nothing more can be printed or saved. */
bool output_interval(const struct sample *sample, double at);

/* Writes the results so far where the total will replace them. With `is_urgent`, prints them if
 * there is no such place, though only once. */
void output_checkpoint(const struct sample *samples, size_t count, bool is_urgent);

/* Returns false, having said why, if results were lost. */
bool output_total(const struct sample *samples, size_t count, int exit_status,
                  struct remarks remarks);

#endif
