/* The values of a set's events on one device, over all the ranges that make up its reads. */
#ifndef PLUGINS_CUDA_TALLY_H
#define PLUGINS_CUDA_TALLY_H

#include "cuda/combiner.h"
#include "cuda/profiler.h"

/* The metrics to evaluate. First come those that add up, and last those of an interval. Between
 * them is the sum of each minimum or maximum, which shows whether the combiner has added right. */
struct tally {
    size_t count, first_witness, first_of_interval;
    const char **names;
    struct tally_entry {
        char name[METRIC_NAME_SIZE];
        size_t position; /* in the set */
        uint64_t whole;  /* of a total, which may outgrow a double's precision */
        double real;     /* the rest of that, or the interval's value */
    } * entries;
    struct combiner combiner;
};

/* Free it after a failure too. */
int tally_make(struct tally *tally, const papi_set_t *set, int device);
void tally_free(struct tally *tally);

/* Takes in the range that the profiler has just ended. */
int tally_add_range(const papi_host_t *host, struct tally *tally, const struct profiler *profiler);
void tally_begin_interval(struct tally *tally);
void tally_give(const struct tally *tally, const papi_set_t *set, papi_sample_t *samples);

#endif
