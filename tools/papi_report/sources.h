/* Finds the files of a run and reads them, several at a time. */
#ifndef TOOLS_PAPI_REPORT_SOURCES_H
#define TOOLS_PAPI_REPORT_SOURCES_H

#include "papi_report/columns.h"

struct reading_settings {
    struct groups groups;
    long long only_rank;      /* or -1 */
    long long ranks_per_node; /* for files that name no host, or 0 */
    const char *output;       /* a path that must not be one of the reports, or NULL */
};

/* Each of the `count` paths is a folder or a file. What is skipped is said on standard error, and
 * makes the exit status a failure. Fails the tool if no file is left. */
struct run *read_run(char *const *paths, size_t count, const struct reading_settings *settings);

#endif
