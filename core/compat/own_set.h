/* An event set that a simplified call runs for its caller, who never sees it. */
#ifndef CORE_COMPAT_OWN_SET_H
#define CORE_COMPAT_OWN_SET_H

#include <stdbool.h>

/* All zeros is a set that is not running. */
struct own_set {
    int handle;
    int events;
    unsigned generation; /* the library's, when it started */
};

/* Initialises the library unless that has been done. */
int own_set_init_library(void);

/* Starts the first `required` of the events, with as many of the rest as can be counted too. After
 * a failure there is no set. */
int own_set_start(struct own_set *set, const int *codes, int count, int required);

/* False too once a shutdown or a fork has taken the set away. */
bool own_set_is_running(const struct own_set *set);

/* Stops the set, with `values` as for PAPI_stop, and destroys it. */
int own_set_stop(struct own_set *set, long long *values);

#endif
