/* Two software events beside the chosen ones, which tell how long a task and its children ran, and
 * whether the kernel let them be counted. */
#ifndef TOOLS_PAPI_STAT_WITNESS_H
#define TOOLS_PAPI_STAT_WITNESS_H

#include "measure/counters.h"

enum { SEEN_CPU_TIME, SEEN_FAULTS, SEEN_COUNT };

struct witness {
    int set; /* PAPI_NULL if there is none */
    long long seen[SEEN_COUNT];
};

/* Gives `counters` their clock, so the witness must stay in its place. */
void witness_start(struct witness *witness, struct counters *counters);
void witness_read(struct witness *witness);
void witness_stop(struct witness *witness);

/* For a task that is counted from its exec. */
bool witness_was_shut_out(const struct witness *witness);

#endif
