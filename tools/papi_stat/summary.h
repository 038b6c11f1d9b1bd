/* The figures of an interval or of all runs, whatever form they are printed in. */
#ifndef TOOLS_PAPI_STAT_SUMMARY_H
#define TOOLS_PAPI_STAT_SUMMARY_H

#include "measure/report.h"

/* One run, or one interval. */
struct sample {
    long long *growth;
    double user, system; /* seconds, or NAN */
};

enum row_kind { ROW_EVENT, ROW_METRIC, ROW_TIME, ROW_KINDS };

struct row {
    enum row_kind kind;
    const char *name, *unit;
    double value;           /* the mean; NAN if it was not counted */
    char text[NUMBER_SIZE]; /* the same, exact; "" if it was not counted */
    double deviation;       /* the standard deviation; NAN for one sample */
    double share;           /* the lowest of the time that it, or its terms, counted */
    bool is_whole;          /* best shown as an integer */
    bool is_node_wide;
};

struct summary {
    struct row *rows; /* allocated */
    size_t count, runs;
    double at; /* for an interval, its end in seconds; else NAN */
};

struct summary summarise(const struct plan *plan, const struct sample *samples, size_t count,
                         struct tick_length tick);

#endif
