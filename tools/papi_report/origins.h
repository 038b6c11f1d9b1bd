/* Where a run's files came from, and notes on what a reader could mistake in their sum. */
#ifndef TOOLS_PAPI_REPORT_ORIGINS_H
#define TOOLS_PAPI_REPORT_ORIGINS_H

#include "papi_report/run.h"

/* Begins as zeros. */
struct origins {
    json_t *runs; /* their ids, as keys */
    long long launched_ranks, last_papi_rank;
};

void origins_add(struct origins *origins, struct run *run, const struct report_file *file);

/* After the last file. Frees what `origins` holds. */
void origins_finish(struct origins *origins, struct run *run, bool wants_all_ranks);

#endif
