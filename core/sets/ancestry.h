/* Which threads have inherited a set. A counter reaches only the threads that are started after it
 * is opened, so when a set changes, the plugin must be told of those that exist by then. They are
 * the ones that have appeared under the counted thread since the set was first opened. */
#ifndef CORE_SETS_ANCESTRY_H
#define CORE_SETS_ANCESTRY_H

#include "sets/set.h"

struct tasks {
    int *ids; /* allocated */
    size_t count;
};

struct ancestry {
    int root;             /* the counted thread */
    struct tasks earlier; /* the threads of its process and its children, at the first open */
    bool root_was_alone;  /* in its process, so every later thread descends from it */
    bool was_started;
};

/* For an inheriting set that is about to be opened or extended. Clears `*may_extend` if the
 * counters that are open have reached a thread that a new one would miss. */
int ancestry_find_descendants(struct set *set, struct tasks *descendants, bool *may_extend);
void ancestry_forget(struct set *set);

#endif
