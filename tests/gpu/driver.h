/* What the stand-ins for the driver and for CUPTI share. */
#ifndef TESTS_GPU_DRIVER_H
#define TESTS_GPU_DRIVER_H

#include "gpu/standin.h"

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

struct CUctx_st {
    unsigned long long id; /* 0 once it is destroyed */
    CUdevice device;
    struct standin_work launched;
    /* Where finished work goes while a range is open, or NULL. */
    struct standin_work *range;
    struct CUpti_RangeProfiler_Object *profiler;
};

extern STANDIN_EXPORT struct standin_cuda standin_cuda;

CUcontext current_context(void);
/* The GPU's position in NVML's order. */
int position_of(CUdevice device);
void add_work(struct standin_work *sum, const struct standin_work *work);
void destroy_profiler(CUcontext context);

#endif
