/* The results: what each output says of one region in one column. */
#ifndef TOOLS_PAPI_REPORT_FIGURES_H
#define TOOLS_PAPI_REPORT_FIGURES_H

#include "papi_report/run.h"

/* Any number may be NAN, for "has none". */
struct statistics {
    size_t count;
    long double lowest, mean, highest;
    long double imbalance; /* in percent: how far the highest is above the mean */
    const struct place *highest_at;
};

extern const char *const over_names[OVERS], *const side_names[SIDES], *const kind_names[];

struct figure {
    long double total;
    bool is_partial; /* some that ran the region have no value, and the total is of the rest */
    double share;    /* below 1 for an estimate: the least share of the time that it counted */
    struct statistics over[OVERS];
    /* An event that is a level has these in place of a total. The first is the mean over those that
     * have one, or the extreme if its values are extremes. */
    long double level, peak;
};

/* The smallest parts of the run that have a value of their own in the column. */
enum over finest_over(const struct run *run, const struct column *column);
/* How many the whole run has. */
size_t count_over(const struct run *run, enum over over);

/* Visits and levels have no exclusive side. */
enum side sides_of(const struct column *column);

/* Times are in seconds. A NULL region or column has no numbers. */
struct figure figure_of(const struct run *run, const struct region *region,
                        const struct column *column, enum side side);

/* One thread's, rank's or node's own. It has no statistics. */
struct figure figure_in(const struct sample *sample, const struct region *region,
                        const struct column *column, enum side side);

/* The inclusive time of all outermost regions in all threads; NAN if that is not known. */
double run_seconds(const struct run *run);
/* The region's time in all threads. */
double seconds_in(const struct region *region, enum side side);
/* Returns a copy of the list with its `*count` set to at most `most`, the longest first. */
const struct region **longest_of(const void *regions, size_t *count, size_t most, enum side side);

/* What the user wants to see of a run. */
struct view {
    const struct run *run;
    const struct column **columns;
    const struct region **regions; /* each before its children */
    size_t column_count, region_count;
    size_t depth;     /* of the regions that are left out */
    bool shows_trees; /* see topdown.h */
};

/* With `patterns`, only columns whose names match one; fails if one matches none. */
struct view view_new(const struct run *run, const text_list_t *patterns, size_t depth);
void view_free(struct view *view);

/* Returns the names from the outermost down, between slashes. The caller frees it. */
char *path_of(const struct region *region);

/* Returns "rank 3 thread 2", leaving out what the run has only one of. The caller frees it. */
char *name_of(const struct run *run, const struct place *place);

#endif
