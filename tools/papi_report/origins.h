/* Where a run's files came from, and notes on what a reader could mistake in their sum. */
#ifndef TOOLS_PAPI_REPORT_ORIGINS_H
#define TOOLS_PAPI_REPORT_ORIGINS_H

#include "papi_report/run.h"

/* Begins as zeros. */
struct origins {
    json_t *runs; /* their ids, as keys */
    long long last_papi_rank;
};

void origins_add(struct origins *origins, struct run *run, const struct report_file *file);

/* After the last file. Frees what `origins` holds. */
void origins_finish(struct origins *origins, struct run *run, bool wants_all_ranks);

/* The caller frees these. The first is as in "4 ranks, 8 threads, 1 node". The others are
 * sentences, or NULL if the files do not say when the run was, or if it ended normally. */
char *size_of(const struct run *run);
char *period_of(const struct run *run);
char *ending_of(const struct run *run);

#endif
