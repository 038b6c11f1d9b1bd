/* Folds records into threads, threads into processes, processes into ranks and ranks into the run,
 * by the rules in docs/report-format.md. */
#ifndef TOOLS_PAPI_REPORT_MERGE_H
#define TOOLS_PAPI_REPORT_MERGE_H

#include "papi_report/columns.h"

struct merge_settings {
    struct groups groups;
    bool is_flat;
    bool keeps_bars;
    bool keeps_samples;
    enum over samples_over; /* threads, ranks or nodes */
};

struct merger {
    struct run *run;
    struct merge_settings settings;

    /* The rest begins as zeros. */
    struct region *pending[STAGES]; /* lists of the regions that the current one has visited */
    uint32_t rank_place;
    size_t rank_bin;
};

/* The files of one rank must come in a row. `bin` is below MOST_BINS and never falls. `host` is
 * the name of its node. Returns false, with the file's `damage` set, if it was left out. */
bool merge_file(struct merger *merger, struct report_file *file, const char *host, size_t bin);

void merge_finish(struct merger *merger);

#endif
