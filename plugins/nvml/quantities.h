/* What NVML can tell of a GPU. An event is one quantity of one GPU, or of all. */
#ifndef PLUGINS_NVML_QUANTITIES_H
#define PLUGINS_NVML_QUANTITIES_H

#include "nvml/gpus.h"

enum source {
    ENERGY,
    POWER,
    INSTANT_POWER,
    POWER_LIMIT,
    POWER_LIMIT_RANGE,
    CLOCK,
    MAX_CLOCK,
    TEMPERATURE,
    FAN,
    PSTATE,
    MEMORY,
    UTILIZATION,
    ECC_ERRORS,
    THROTTLE_REASONS,
    THROTTLED_TIME,
    GPM /* comes from two samples, which a set keeps */
};

struct quantity {
    const char *name;
    enum source source;
    int which; /* of the source's values */
    const char *units, *description, *note;
    const char *papi_name; /* if it differs */
    enum { EACH_ALONE, SUM_OF_ALL, MEAN_OF_ALL } over_gpus;
};

extern const struct quantity quantities[];
extern const size_t quantity_count;

/* For GPM, it only says whether the GPU has that. */
nvmlReturn_t quantity_read(const struct quantity *quantity, const struct gpu *gpu, uint64_t *value);

/* An event's id. */
enum { ALL_GPUS = NVIDIA_MOST_DEVICES };
static inline uint64_t id_of(const struct quantity *quantity, int gpu) {
    return (uint64_t)(quantity - quantities) << 8 | (uint64_t)gpu;
}
static inline const struct quantity *quantity_of(const papi_event_t *event) {
    return &quantities[event->id >> 8];
}
static inline int gpu_of(const papi_event_t *event) { return (int)(event->id & 0xff); }

#endif
