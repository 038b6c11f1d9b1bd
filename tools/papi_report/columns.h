/* Ties a file's events and metrics to the run's columns, and adds those that are new. */
#ifndef TOOLS_PAPI_REPORT_COLUMNS_H
#define TOOLS_PAPI_REPORT_COLUMNS_H

#include "papi_report/run.h"

/* Groups whose metrics are computed wherever a file has their events. */
struct groups {
    papillon_group_t **items;
    size_t count;
    bool are_chosen; /* else they are only for files that define no metric */
};

/* An event of the file goes to its own column, and to that of each variable that it is part of. */
struct link {
    size_t event, column;
};
struct links {
    struct link *items;
    size_t count;
};

/* Returns false, with the file's `damage` set and the run unchanged, if the two disagree. The
 * caller frees the items. */
bool link_columns(struct run *run, struct report_file *file, const struct groups *groups,
                  struct links *links);

#endif
