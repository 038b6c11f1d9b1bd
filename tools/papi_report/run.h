/* A merged run: a tree of regions, each with a cell for every column. Files are folded in as they
 * are read, so it grows with the nodes and not with the ranks. */
#ifndef TOOLS_PAPI_REPORT_RUN_H
#define TOOLS_PAPI_REPORT_RUN_H

#include "common/command/tool.h"
#include "papi_report/report_file.h"

#include <papillon/metrics.h>
#include <stdint.h>

/* In the order of showing. A variable is the sum of events that a metric takes as one term. It has
 * its own column, which is never shown, since unlike nodes make it of different events. */
enum kind { KIND_TIME, KIND_VISITS, KIND_METRIC, KIND_EVENT, KIND_VARIABLE };
enum { TIME_COLUMN, VISITS_COLUMN };

struct column {
    char *name, *unit;
    enum kind kind;
    enum scope scope;
    bool is_level;
    size_t position;

    /* Of a metric. Its terms are positions of variables. */
    char *group, *formula;
    papillon_metric_t *compiled;
    size_t *terms, term_count;
};

enum side { INCLUSIVE, EXCLUSIVE, SIDES };
enum stage { IN_THREAD, IN_PROCESS, IN_RANK, STAGES };

struct spread {
    long double sum;
    double lowest, highest;
    size_t count;
    long long highest_at; /* a rank, or a position in the run's hosts */
};

/* What one thread, process or rank has so far, and how long its chosen thread took. */
struct amount {
    double value[SIDES], nanoseconds;
};

/* The value that stands for a host. */
struct pick {
    uint32_t host;
    float nanoseconds;
    double value[SIDES];
};

/* For the charts, neighbouring ranks share one of at most MOST_BINS. */
enum { MOST_BINS = 64 };
struct bin {
    long long first_rank, last_rank;
    size_t rank_count;
};
struct bar {
    size_t bin;
    double lowest, highest; /* of its ranks' inclusive values */
    double exclusive;       /* summed over all threads */
};

struct cell {
    /* For a node-wide event `ranks` is over the nodes. NAN is never counted in. */
    struct spread threads[SIDES], ranks[SIDES];
    double share;
    struct amount open[STAGES];
    struct pick *picks; /* by host */
    struct bar *bars;   /* by bin */
    size_t pick_count, bar_count;
};

struct region {
    char *name;
    struct region *parent, *first_child, *last_child, *next_sibling;
    void *children_by_name;
    struct region *next_open[STAGES];
    bool is_open[STAGES];
    size_t depth, id; /* both from 0; the id is the position in the run's list */
    struct cell *cells;
    size_t cell_count;
    const struct region *earlier; /* in a comparison, its match in the first run */
};

struct run {
    const char *source; /* what the user named */
    char *command, *cpu;
    struct column **columns;
    size_t column_count;
    json_t *column_positions;

    struct region root;      /* above the outermost regions; it has no cells */
    struct region **regions; /* each before its children; see run_list_regions */
    size_t region_count, cell_count;

    size_t file_count, thread_count, rank_count;
    text_list_t hosts;
    bool lacks_hosts; /* then each such file is a host of its own */
    struct bin bins[MOST_BINS];
    size_t bin_count;

    json_t *definitions; /* each derived event to the first that a file gave */
    json_t *notes;       /* each text to the number of files that it concerns */
    json_t *skipped;     /* each path to the reason */
};

struct run *run_new(const char *source);
void run_free(struct run *run);

/* Returns NULL if there is none. */
struct column *run_find_column(const struct run *run, enum kind kind, const char *name);
struct column *run_add_column(struct run *run, enum kind kind, const char *name, const char *unit);

/* PAPI's files give no units, and so agree with any. */
bool units_differ(const char *one, const char *other);

/* Finds or makes it. */
struct region *run_child(struct run *run, struct region *parent, const char *name);
/* Gives the region a cell for every column. */
void run_widen(struct run *run, struct region *region);
void run_list_regions(struct run *run);

/* Takes `text`, which came from malloc. */
void run_note(struct run *run, char *text);

/* Makes room for element `count` of an array that only ever grows by this call. */
void *with_room(void *array, size_t count, size_t size);

#endif
