/* Following one run from its start to its end. */
#ifndef TOOLS_PAPI_STAT_WATCH_H
#define TOOLS_PAPI_STAT_WATCH_H

#include "papi_stat/child.h"
#include "papi_stat/meter.h"

struct runs {
    struct sample *samples;
    size_t count;
};

/* Starts the meter and the child, puts out intervals and checkpoints, and adds the run to `runs`.
 * `interval` is in nanoseconds, or 0. */
void watch_run(struct meter *meter, struct child *child, long long interval, struct runs *runs);

#endif
