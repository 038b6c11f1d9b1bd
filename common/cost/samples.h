/* Statistics of measured durations. */
#ifndef COMMON_COST_SAMPLES_H
#define COMMON_COST_SAMPLES_H

#include "common/command/json.h"

/* At least one value. */
typedef struct samples {
    long long *values;
    size_t count;
} samples_t;

typedef struct summary {
    long long least, most;
    double mean, deviation;
} summary_t;

summary_t summarise(samples_t samples);
void put_summary(json_t *object, summary_t summary);

/* Returns the least value that `percent` of them do not exceed. Sort them first. */
long long percentile(samples_t samples, size_t percent);
void sort_samples(samples_t samples);

#endif
