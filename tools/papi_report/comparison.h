/* Matches the regions and columns of runs before and after a change, and tells a change from the
 * noise of repeated runs. */
#ifndef TOOLS_PAPI_REPORT_COMPARISON_H
#define TOOLS_PAPI_REPORT_COMPARISON_H

#include "papi_report/figures.h"
#include "papi_report/sources.h"

enum when { BEFORE, AFTER, WHENS };

struct comparison {
    /* Incomplete runs come last, and count only where none is complete. */
    struct runs runs[WHENS];
    size_t counted[WHENS];
    /* It has every region and column of any run, without figures, and all their notes. */
    struct run *all;
    const struct region **matches[WHENS]; /* by run, and then by id in `all` */
};

/* The caller has set `runs`, each to at least one. */
void comparison_prepare(struct comparison *comparison);
void comparison_free(struct comparison *comparison);

/* Any number may be NAN, for "has none". */
struct change {
    struct figure means[WHENS]; /* each in `total`, with its marks */
    size_t counts[WHENS];       /* of the runs that have a value */
    long double difference;
    long double percent; /* infinite if it was 0 before */
    long double noise;   /* half the 95% confidence interval of the difference */
    bool is_within_noise;
};

/* The region and column are those of `all`. */
struct change change_in(const struct comparison *comparison, const struct region *region,
                        const struct column *column, enum side side);
bool ran(const struct comparison *comparison, enum when when, const struct region *region);

#endif
