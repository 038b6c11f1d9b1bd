/* GPU performance monitoring, on Hopper and later: means over the time between two samples. */
#ifndef PLUGINS_NVML_GPM_H
#define PLUGINS_NVML_GPM_H

#include "nvml/gpus.h"

/* Of one GPU. All zero when closed. */
struct gpm {
    struct gpm_sample {
        nvmlGpmSample_t buffer;
        int64_t nanoseconds; /* 0 until it is taken */
    } first, latest;
};

nvmlReturn_t gpm_open(struct gpm *gpm);
void gpm_close(struct gpm *gpm);
nvmlReturn_t gpm_sample(struct gpm *gpm, const struct gpu *gpu);
/* Makes the latest sample the first. */
void gpm_begin_interval(struct gpm *gpm);
/* Gives NVML_ERROR_NO_DATA if the samples are too close. */
nvmlReturn_t gpm_value(const struct gpm *gpm, int metric, double *value);

#endif
