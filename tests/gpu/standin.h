/* What tests see of the stand-ins for NVIDIA's libraries. It needs none of NVIDIA's headers, so the
 * tests compile everywhere, and skip where the stand-ins could not be built. */
#ifndef TESTS_GPU_STANDIN_H
#define TESTS_GPU_STANDIN_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Both stand-ins have an H100, a V100 and an A100, in NVML's order. Each byte of a UUID is 0xa0
 * plus that position, but for the first, which is 0x11 in all. */
enum { STANDIN_GPUS = 3 };
#define STANDIN_MODELS                                                                             \
    { "NVIDIA H100 80GB HBM3", "Tesla V100-SXM2-32GB", "NVIDIA A100-SXM4-40GB" }
#define STANDIN_UUID_0 "GPU-11a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a0a0"
#define STANDIN_UUID_1 "GPU-11a1a1a1-a1a1-a1a1-a1a1-a1a1a1a1a1a1"
#define STANDIN_UUID_2 "GPU-11a2a2a2-a2a2-a2a2-a2a2-a2a2a2a2a2a2"

/* A use that NVIDIA's documents forbid ends the test, even where the real library might let it
 * pass. */
#define demand(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "stand-in: %s demands %s\n", __func__, #condition), abort()))

#define STANDIN_EXPORT __attribute__((visibility("default")))

/* The variable `standin_nvml` of nvml.so. Errors are values of nvmlReturn_t. */
struct standin_nvml {
    int init_error, users, samples;
    unsigned count;
    bool may_set_limits;
    struct standin_nvml_gpu {
        int handle_error, read_error;
        bool lacks_instant_power;
        unsigned long long millijoules, used_bytes, throttled_nanoseconds;
        unsigned milliwatts, limit, utilization;
        double cycles, busy_cycles; /* totals, for GPM */
    } gpus[STANDIN_GPUS];
};

/* What a kernel does. Each counter has two units, and counts `units`, or for DRAM `bytes` in all.
 * Each ratio is hits over lookups. */
struct standin_work {
    double units[2], bytes, hits, lookups, seconds;
};

/* The variable `standin_cuda` of cuda.so, which stands in for the driver, for CUPTI's device half
 * and for the combiner. Errors are values of CUresult and CUptiResult. */
struct standin_cuda {
    int init_error, driver_version, profiler_error;
    struct standin_cuda_gpu {
        const char *chip;
        bool has_sli;
        int enable_error;
    } gpus[STANDIN_GPUS];
    bool drops_ranges, gives_no_values, combiner_averages;
    int profilers, combiners, retained;                 /* that exist now */
    int enable_calls, configure_calls, evaluator_calls; /* so far; the last makes one */

    /* Each acts on the calling thread's context. A launch returns before the work is done. */
    void (*set_device)(int device);
    void (*create_context)(int device);
    void (*reset_device)(void);
    void (*forget_context)(void);
    void (*launch)(struct standin_work work);
};

#endif
