/* A set's counterpart in its plugin. The functions need the library's lock. */
#ifndef CORE_SETS_BINDING_H
#define CORE_SETS_BINDING_H

#include "sets/set.h"

/* Whether it counts whichever thread opened it, as opposed to another, a CPU or the node. */
bool set_counts_opener(const struct set *set);

/* Has the plugin count all of a stopped set's natives, for the calling thread. After a failure the
 * set is closed, or open for the natives that it had before. */
int set_open(struct set *set);
/* The same after an edit. A plugin that can check a set is only asked, and the set is left closed.
 */
enum edit { EDIT_ADDS_EVENTS, EDIT_CHANGES_OPTIONS };
int set_apply_edit(struct set *set, enum edit edit);
/* Does nothing to a set that is closed. */
void set_close(struct set *set);
/* The same in a forked child, unseen by the parent. */
void set_close_inherited(struct set *set);

#endif
