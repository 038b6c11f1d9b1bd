/* Makes runs of the files that the user names. */
#ifndef TOOLS_PAPI_REPORT_SOURCES_H
#define TOOLS_PAPI_REPORT_SOURCES_H

#include "papi_report/merge.h"

struct reading_settings {
    struct merge_settings merging;
    bool wants_by_name;
    bool splits_repeats;      /* then each repeat of papi_stat is a run */
    long long only_rank;      /* or -1 */
    long long ranks_per_node; /* for files that name no host, or 0 */
    const char *output;       /* a path that must not be one of the reports, or NULL */
};

struct runs {
    struct run **items;
    size_t count;
};

/* Adds one run, or one for each repeat. Each of the `count` paths is a folder or a file. What is
 * skipped is said on standard error, and makes the exit status a failure. Fails the tool if no file
 * is left. */
void read_runs(const char *const *paths, size_t count, const struct reading_settings *settings,
               struct runs *runs);
void runs_free(struct runs *runs);

/* Reads again, with their visits, those of the run's files that have a timeline. */
typedef void take_timeline_fn(struct report_file *file, struct place process, void *context);
void read_timelines(const struct run *run, take_timeline_fn *take, void *context);

#endif
