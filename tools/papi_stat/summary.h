/* The figures of an interval or of all runs, whatever form they are printed in. */
#ifndef TOOLS_PAPI_STAT_SUMMARY_H
#define TOOLS_PAPI_STAT_SUMMARY_H

#include "measure/report.h"
#include "papi_stat/named_events.h"
#include "papi_stat/subject.h"

/* One run, or one interval. */
struct sample {
    long long *growth;   /* allocated; with --per-cpu, that of each CPU follows it */
    double user, system; /* seconds, or NAN */
    long long start_ticks;
    long long cpu_nanoseconds; /* that the counted tasks ran; 0 for CPUs */
};

enum row_kind { ROW_EVENT, ROW_METRIC, ROW_TIME, ROW_KINDS };

struct row {
    enum row_kind kind;
    const char *name, *unit;
    double value;           /* the mean; NAN if it was not counted */
    char text[NUMBER_SIZE]; /* the same, exact; "" if it was not counted */
    double deviation;       /* the standard deviation; NAN for one sample */
    double share;           /* the lowest of the time that it, or its terms, counted */
    double nanoseconds;     /* in which an event should have counted */
    double peak;            /* of a level, in any run; else NAN */
    bool is_starved;        /* it has no value, since others held the counters */
    bool is_whole;          /* best shown as an integer */
    bool is_node_wide;      /* it is so by itself, whatever the target */
};

enum { NO_CPU = -1 };

struct summary {
    /* Allocated. The plan's events come first, at their positions. */
    struct row *rows;
    size_t count, runs;
    double at; /* for an interval, its end in seconds; else NAN */
    int cpu;
    const struct plan *plan;
};

/* What is the same for all samples. */
struct measured {
    const struct plan *plan;
    const struct named_events *named;
    const struct subject *subject;
};

/* Returns the summary of the whole, and with --per-cpu those of the CPUs after it. */
struct summaries {
    struct summary *items;
    size_t count;
} summarise(const struct measured *measured, const struct sample *samples, size_t count,
            struct tick_length tick, double at);

void summaries_free(struct summaries summaries);

/* One CPU has no part of what is node-wide. */
static inline bool summary_shows(const struct summary *summary, const struct row *row) {
    return summary->cpu == NO_CPU || !row->is_node_wide;
}

#endif
