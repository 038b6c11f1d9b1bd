/* The results: what each output says of one region in one column. */
#ifndef TOOLS_PAPI_REPORT_FIGURES_H
#define TOOLS_PAPI_REPORT_FIGURES_H

#include "papi_report/run.h"

/* Any number may be NAN, for "has none". */
struct statistics {
    size_t count;
    long double lowest, mean, highest;
    long double imbalance; /* in percent: how far the highest is above the mean */
    long long highest_at;  /* a rank; over nodes, a position in the run's hosts */
};

enum over { OVER_THREADS, OVER_RANKS, OVER_NODES, OVERS };
extern const char *const over_names[OVERS], *const side_names[SIDES], *const kind_names[];

struct figure {
    long double total;
    bool is_partial; /* some that ran the region have no value, and the total is of the rest */
    double share;    /* below 1 for an estimate: the least share of the time that it counted */
    struct statistics over[OVERS];
};

/* Times are in seconds. A NULL region or column has no numbers. */
struct figure figure_of(const struct run *run, const struct region *region,
                        const struct column *column, enum side side);

/* The inclusive time of all outermost regions in all threads. */
double run_seconds(const struct run *run);

/* What the user wants to see of a run. */
struct view {
    const struct run *run;
    const struct column **columns;
    const struct region **regions; /* each before its children */
    size_t column_count, region_count;
};

/* With `patterns`, only columns whose names match one; fails if one matches none. */
struct view view_new(const struct run *run, const text_list_t *patterns, size_t depth);
void view_free(struct view *view);

/* Returns the names from the outermost down, between slashes. The caller frees it. */
char *path_of(const struct region *region);

/* Returns "4 ranks, 8 threads, 1 node". The caller frees it. */
char *size_of(const struct run *run);

#endif
