/* Start and stop. Once a set is open, neither locks nor allocates. */
#ifndef CORE_SETS_SWITCHING_H
#define CORE_SETS_SWITCHING_H

#include "sets/set.h"

/* Stops a running set, even if it fails. `values` may be NULL. */
int set_stop(struct set *set, long long *values);
/* Marks a running set as stopped without its counts. `reason` is a literal. */
void set_lose(struct set *set, const char *reason);

#endif
