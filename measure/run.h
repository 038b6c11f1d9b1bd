/* Which run this process belongs to. Ranks come from the launcher's variables, with no link to MPI.
 */
#ifndef MEASURE_RUN_H
#define MEASURE_RUN_H

#include <stdbool.h>
#include <time.h>

enum { RUN_ID_SIZE = 96 };

/* Why a report was cut short, if its process went on. */
#define CUT_SHORT_CHECKPOINT "checkpoint"

struct run {
    long rank, ranks; /* -1 if unknown */
    bool is_forked;   /* from the process that the launcher or the user started */
    enum {
        RUN_ALONE, /* `id` is shared only with forked children */
        RUN_JOB,   /* `id` is the launcher's, which no other job has, and `number` */
        RUN_RANKS  /* `id` gives only the number of ranks */
    } kind;
    char id[RUN_ID_SIZE]; /* needs no escape in JSON */
    long number;          /* among the successive runs of a job, from 1 on; 0 until it is set */
    char host[128];
    struct timespec began;
    long long began_ticks;
};

struct run run_identify(void);

void run_set_number(struct run *run, long number);

/* Returns the number of the run with that id, or 0 if it is none of this run's job. */
long run_number_in_job(const struct run *run, const char *id);

#endif
