/* A set's counterpart in its plugin. The functions need the library's lock. */
#ifndef CORE_SETS_BINDING_H
#define CORE_SETS_BINDING_H

#include "sets/set.h"

/* Whether it counts whichever thread opened it, as opposed to another, a CPU or the node. */
bool set_counts_opener(const struct set *set);

/* Has the plugin count all of a stopped set's natives, for the calling thread. After a failure the
 * set is closed, or open for the natives that it had before. */
int set_open(struct set *set);
/* The same after a change that the plugin cannot make to an open set. */
int set_reopen(struct set *set);
/* Does nothing to a set that is closed. */
void set_close(struct set *set);
/* The same in a forked child, unseen by the parent. */
void set_close_inherited(struct set *set);

#endif
