/* A multiplexed event is read in steps, and the library scales each step by its own share. But a
 * step may hold only a sliver of a turn, such as a command's start-up or exit, whose rate says
 * nothing of the work. So the time that an event missed is filled in at the rate of the whole turns
 * around it. That is finer than one rate for the run, which is wrong if the share changes. */
#ifndef TOOLS_PAPI_STAT_TURN_POOL_H
#define TOOLS_PAPI_STAT_TURN_POOL_H

#include "measure/plan.h"

/* One event's recent steps. It starts zeroed, and times are nanoseconds. */
struct turn_pool {
    struct turns {
        double count, running;
    } closed, open;
    double missed;       /* in the open steps */
    double filled;       /* the count that stands for that time so far */
    double remainder;    /* of rounding */
    long long uncovered; /* the time before the first turn, until that comes */
};

/* Takes one step's growth and a pool for each event. It changes the step so that the sum of all
 * steps so far is the pooled estimate. An event that has missed nothing stays exact. */
void turn_pools_revise(const struct plan *plan, struct turn_pool *pools, long long *step);

#endif
