#include "nvml/gpm.h"

#include <math.h>
#include <time.h>

/* The driver refreshes its samples this often, and nvml.h asks for more between two. */
enum { REFRESH_NANOSECONDS = 100 * 1000 * 1000 };

nvmlReturn_t gpm_open(struct gpm *gpm) {
    nvmlReturn_t status = NVML_CALL(nvmlGpmSampleAlloc, &gpm->first.buffer);
    return status ? status : nvml.nvmlGpmSampleAlloc(&gpm->latest.buffer);
}

void gpm_close(struct gpm *gpm) {
    if (gpm->first.buffer) nvml.nvmlGpmSampleFree(gpm->first.buffer);
    if (gpm->latest.buffer) nvml.nvmlGpmSampleFree(gpm->latest.buffer);
}

nvmlReturn_t gpm_sample(struct gpm *gpm, const struct gpu *gpu) {
    nvmlReturn_t status = NVML_CALL(nvmlGpmSampleGet, gpu->handle, gpm->latest.buffer);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    gpm->latest.nanoseconds = status ? 0 : now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
    return status;
}

void gpm_begin_interval(struct gpm *gpm) {
    nvmlGpmSample_t spare = gpm->first.buffer;
    gpm->first = gpm->latest;
    gpm->latest = (struct gpm_sample){spare, 0};
}

nvmlReturn_t gpm_value(const struct gpm *gpm, int metric, double *value) {
    if (!gpm->first.nanoseconds ||
        gpm->latest.nanoseconds - gpm->first.nanoseconds <= REFRESH_NANOSECONDS)
        return NVML_ERROR_NO_DATA;
    nvmlGpmMetricsGet_t request = {.version = NVML_GPM_METRICS_GET_VERSION,
                                   .numMetrics = 1,
                                   .sample1 = gpm->first.buffer,
                                   .sample2 = gpm->latest.buffer,
                                   .metrics = {{.metricId = (unsigned)metric}}};
    nvmlReturn_t status = NVML_CALL(nvmlGpmMetricsGet, &request);
    if (!status) status = request.metrics[0].nvmlReturn;
    *value = request.metrics[0].value;
    return status || isfinite(*value) ? status : NVML_ERROR_NO_DATA;
}
