/* Adds up the raw counters of ranges, unit by unit, with libnvperf_host. CUPTI computes a ratio or
 * an extreme from the sum as it would for one long range; no arithmetic on its results could. */
#ifndef PLUGINS_CUDA_COMBINER_H
#define PLUGINS_CUDA_COMBINER_H

#include <papi_plugin.h>
#include <stdbool.h>

/* All zero when closed. */
struct combiner {
    uint8_t *image; /* counter data with one range: the sum */
    size_t size, range_count;
    void *object;
};

/* The library's absence is no failure before combiner_open. */
int combiner_load(const papi_host_t *host, void *cupti_library);

int combiner_open(const papi_host_t *host, struct combiner *combiner, size_t image_size);
/* Adds the only range of an image. */
int combiner_add(const papi_host_t *host, struct combiner *combiner, const uint8_t *image);
void combiner_clear(struct combiner *combiner);
void combiner_close(struct combiner *combiner);

#endif
