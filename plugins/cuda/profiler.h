/* CUPTI's range profiler on one context. It gives counts only for a range that has ended, so a read
 * ends one and begins the next. The context must be entered for each call. */
#ifndef PLUGINS_CUDA_PROFILER_H
#define PLUGINS_CUDA_PROFILER_H

#include "cuda/chip.h"

/* All zero when closed. */
struct profiler {
    struct configuration configuration;
    CUpti_RangeProfiler_Object *object;
    uint8_t *image; /* the counter data of the last range */
    size_t size;
    bool is_started, is_in_range;
};

/* Close it after a failure too. */
int profiler_open(const papi_host_t *host, struct profiler *profiler, const struct chip *chip,
                  const char **names, size_t count);
/* Gives the counters back. A context that is destroyed has taken care of that. */
void profiler_disable(struct profiler *profiler);
/* Needs no context. */
void profiler_free(struct profiler *profiler);

int profiler_begin_range(const papi_host_t *host, struct profiler *profiler);
/* Waits for the work that has been launched, and leaves its counts in the image. */
int profiler_end_range(const papi_host_t *host, struct profiler *profiler);

/* Computes metrics from an image of the profiler's size. One without a value is NaN. */
int profiler_evaluate(const papi_host_t *host, const struct profiler *profiler,
                      const uint8_t *image, const char **names, size_t count, double *values);

#endif
