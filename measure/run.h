/* Which run this process belongs to. Ranks come from the launcher's variables, with no link to MPI.
 */
#ifndef MEASURE_RUN_H
#define MEASURE_RUN_H

#include <stdbool.h>
#include <time.h>

struct run {
    long rank, ranks; /* -1 if unknown */
    bool is_forked;   /* from the process that the launcher or the user started */
    enum {
        RUN_ALONE, /* `id` is shared only with forked children */
        RUN_JOB,   /* `id` is the launcher's, which no other run has */
        RUN_RANKS  /* `id` gives only the number of ranks */
    } kind;
    char id[64]; /* needs no escape in JSON */
    char host[128];
    struct timespec began;
};

struct run run_identify(void);

#endif
