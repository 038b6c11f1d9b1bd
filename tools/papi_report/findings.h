/* The few regions that take the most time, and what stands out in them. */
#ifndef TOOLS_PAPI_REPORT_FINDINGS_H
#define TOOLS_PAPI_REPORT_FINDINGS_H

#include "papi_report/figures.h"

enum { MOST_FINDINGS = 3 };
enum remark { REMARK_IMBALANCE, REMARK_BOTTLENECK, REMARKS };

struct finding {
    const char *name;       /* of the region, wherever in the tree it lies */
    char *time;             /* "12.3 s, 81%" */
    char *remarks[REMARKS]; /* sentences, or NULL */
};

struct findings {
    const char *title;
    struct finding items[MOST_FINDINGS];
    size_t count;
};

/* The run must be flat or have `by_name`. A sole region with nothing to remark gives none. */
struct findings findings_of(const struct run *run);
void findings_free(struct findings *findings);

void print_findings(const struct run *run);

#endif
