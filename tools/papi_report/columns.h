/* Ties a file's events and metrics to the run's columns, and adds those that are new. */
#ifndef TOOLS_PAPI_REPORT_COLUMNS_H
#define TOOLS_PAPI_REPORT_COLUMNS_H

#include "papi_report/run.h"

/* Groups whose metrics are computed wherever a file has their events. */
struct groups {
    papillon_group_t **items;
    size_t count;
    bool are_chosen;   /* else they are only for files that define no metric */
    bool only_topdown; /* then no event has a column, nor any other metric */
};

/* An event of the file goes to its own column, and to that of each variable that it is part of. */
struct link {
    size_t event, column;
};

/* What the file knows of a node-wide column is in the column `part`, and covers that device, or
 * with NULL the node. The two columns differ for a variable that sums devices. */
struct node_link {
    size_t part, column;
    const char *device;
};

struct links {
    struct link *items;
    struct node_link *node_items;
    size_t count, node_count;
};

/* Returns false, with the file's `damage` set and the run unchanged, if the two disagree. */
bool link_columns(struct run *run, struct report_file *file, const struct groups *groups,
                  struct links *links);
void links_free(struct links *links);

/* Sets `values`, which has room for every column, from a reading of each of the file's events. */
void values_of(const struct run *run, const struct links *links, const struct reading *readings,
               struct amount *values);

/* Gives each metric its value from the amounts' own counts. */
void evaluate_metrics(const struct run *run, struct amounts *amounts, enum side side);

#endif
