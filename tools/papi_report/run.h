/* A merged run: a tree of regions, each with figures for every column. Files are folded in as they
 * are read, so it grows with the regions and nodes, and hardly with the ranks. */
#ifndef TOOLS_PAPI_REPORT_RUN_H
#define TOOLS_PAPI_REPORT_RUN_H

#include "papi_report/arrays.h"
#include "papi_report/report_file.h"
#include "papi_report/tally.h"

#include <papillon/metrics.h>

/* In the order of showing. A variable is the sum of events that a metric takes as one term. It has
 * its own column, which is never shown, since unlike nodes make it of different events. */
enum kind { KIND_TIME, KIND_VISITS, KIND_METRIC, KIND_EVENT, KIND_VARIABLE };
enum { TIME_COLUMN, VISITS_COLUMN };

struct column {
    char *name, *unit;
    enum kind kind;
    enum scope scope;
    bool is_level;
    enum combine combine; /* of a level */
    bool has_devices;     /* then it counts once for each device, and not for each node */
    size_t position;

    /* Of a metric. Its terms are positions of variables. */
    char *group, *formula;
    papillon_metric_t *compiled;
    size_t *terms, term_count;
    bool is_rate; /* its formula uses the time */
    /* Of a node of the vendor's topdown tree, as in common/topdown/tree.h; or else NULL. */
    char *parent, *threshold, *pmu;

    bool is_term_of_tree; /* of an event */
};

enum over { OVER_THREADS, OVER_RANKS, OVER_NODES, OVER_DEVICES, OVERS };

/* A thread, rank, node or device. Numbers that do not apply are -1. */
struct place {
    const char *host, *device; /* the run's own texts; either may be NULL */
    long long rank, pid, thread;
    bool is_further_process; /* of its rank, so that only the pid tells it apart */
};

/* A row of --by. */
struct sample {
    uint32_t place;
    struct amounts *amounts;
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

/* What few regions have for a column. */
struct cell {
    double share;
    bool lacks_device; /* one that was seen has no value */
    struct bar *bars;  /* by bin */
    size_t bar_count;
};

enum stage { IN_THREAD, IN_PROCESS, IN_RANK, STAGES };

struct region {
    char *name;
    struct region *parent, *first_child, *last_child, *next_sibling;
    void *children_by_name;
    size_t depth, id; /* both from 0; the id is the position in the run's list */
    bool has_inner_regions;
    bool was_open; /* in some thread, when its report was written */

    struct tally threads, ranks;
    struct tally nodes; /* of node-wide events, over nodes or devices */
    uint32_t node_count;
    uint32_t cell_count, sample_count;
    struct cell *cells;
    struct sample *samples; /* by place */

    /* While it is being merged. */
    struct amounts *pending[STAGES];
    struct region *next_pending[STAGES];
    struct pick *picks;
    uint32_t pick_count, nesting;
};

/* A file that has a timeline, which is read again when the run's extent is known. */
struct timed_file {
    char *path;
    struct place place;
};

struct run {
    const char *source; /* what the user named */
    char *command, *cpu;
    struct column **columns;
    size_t column_count;
    json_t *column_positions;

    struct region root;      /* above the outermost regions; it has no figures */
    struct region **regions; /* each before its children; see run_list_regions */
    size_t region_count;
    long double
        nanoseconds;     /* in all outermost regions of all threads; NAN if nesting is unknown */
    bool is_flat;        /* its regions are merged by name, and all are outermost */
    struct run *by_name; /* a tree's times and topdown metrics, merged that way; or NULL */

    size_t file_count, thread_count, rank_count, node_count;
    bool has_threads; /* several in some process */
    struct place *places;
    size_t place_count;
    json_t *host_places, *device_places; /* each name to its position */
    bool lacks_hosts;                    /* then each such file is a host of its own */
    struct bin bins[MOST_BINS];
    size_t bin_count;

    bool is_from_papi_stat;
    long long launched_ranks; /* 0 if unknown */
    bool lacks_files;         /* of some of the ranks or processes that were asked for */
    double began, ended;      /* seconds since 1970, or NAN */
    json_t *endings;          /* why processes were cut short, each to their number */
    struct timed_file *timed_files;
    size_t timed_file_count;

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

/* Returns NULL if there is none. */
struct region *find_child(const struct region *parent, const char *name);
/* Finds or makes it. */
struct region *run_child(struct run *run, struct region *parent, const char *name);
void run_list_regions(struct run *run);

const struct cell *cell_of(const struct region *region, size_t column);
struct cell *cell_to_change(const struct run *run, struct region *region, size_t column);

/* These return a position in the run's places. The last two find it if it is there. */
uint32_t run_add_place(struct run *run, struct place place);
uint32_t run_node(struct run *run, const char *host);
uint32_t run_device(struct run *run, const char *device);

/* Takes `text`, which came from malloc. */
void run_note(struct run *run, char *text);
/* Adds 1 to the number under `key`. */
void count_under(json_t *object, const char *key);

#endif
