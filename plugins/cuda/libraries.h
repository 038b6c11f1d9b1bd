/* The functions of CUDA's driver and of CUPTI, and what their errors mean for the user. */
#ifndef PLUGINS_CUDA_LIBRARIES_H
#define PLUGINS_CUDA_LIBRARIES_H

#include "common/nvidia/library.h"

#include <cuda.h>
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <cupti_version.h>

#define CONTEXT_FUNCTIONS(F)                                                                       \
    F(cuCtxGetCurrent)                                                                             \
    F(cuCtxGetDevice)                                                                              \
    F(cuCtxGetId)                                                                                  \
    F(cuCtxPushCurrent)                                                                            \
    F(cuCtxPopCurrent)                                                                             \
    F(cuCtxSynchronize)                                                                            \
    F(cuDevicePrimaryCtxRetain)                                                                    \
    F(cuDevicePrimaryCtxRelease)

#define CUPTI_FUNCTIONS(F)                                                                         \
    F(cuptiGetVersion)                                                                             \
    F(cuptiGetResultString)                                                                        \
    F(cuptiProfilerInitialize)                                                                     \
    F(cuptiProfilerDeviceSupported)                                                                \
    F(cuptiDeviceGetChipName)                                                                      \
    F(cuptiProfilerHostGetSupportedChips)                                                          \
    F(cuptiProfilerHostInitialize)                                                                 \
    F(cuptiProfilerHostDeinitialize)                                                               \
    F(cuptiProfilerHostGetBaseMetrics)                                                             \
    F(cuptiProfilerHostGetSubMetrics)                                                              \
    F(cuptiProfilerHostGetMetricProperties)                                                        \
    F(cuptiProfilerHostConfigAddMetrics)                                                           \
    F(cuptiProfilerHostGetConfigImageSize)                                                         \
    F(cuptiProfilerHostGetConfigImage)                                                             \
    F(cuptiProfilerHostGetNumOfPasses)                                                             \
    F(cuptiProfilerHostEvaluateToGpuValues)                                                        \
    F(cuptiRangeProfilerEnable)                                                                    \
    F(cuptiRangeProfilerDisable)                                                                   \
    F(cuptiRangeProfilerGetCounterDataSize)                                                        \
    F(cuptiRangeProfilerCounterDataImageInitialize)                                                \
    F(cuptiRangeProfilerSetConfig)                                                                 \
    F(cuptiRangeProfilerStart)                                                                     \
    F(cuptiRangeProfilerStop)                                                                      \
    F(cuptiRangeProfilerPushRange)                                                                 \
    F(cuptiRangeProfilerPopRange)                                                                  \
    F(cuptiRangeProfilerDecodeData)                                                                \
    F(cuptiRangeProfilerGetCounterDataInfo)

extern struct context_functions { CONTEXT_FUNCTIONS(NVIDIA_FUNCTION) } cu;
extern struct cupti_functions { CUPTI_FUNCTIONS(NVIDIA_FUNCTION) } cupti;

/* Declares the parameters of a call. Their size ends with `last`, the last field in CUDA 12.6:
 * CUPTI refuses a size that it does not know, and the one at run time may be older than the
 * headers. */
#define PARAMETERS(variable, type, last, ...)                                                      \
    CUpti_##type##_Params variable = {                                                             \
        .structSize = CUPTI_PROFILER_STRUCT_SIZE(CUpti_##type##_Params, last), __VA_ARGS__}

/* Without the driver, only the functions named cuptiProfilerHost... may be called. `*version` lasts
 * until the next call. */
int libraries_load(const papi_host_t *host, bool with_driver, const char **version);

/* Returns PAPI_OK for CUPTI_SUCCESS, and else fails with the cause and the remedy. */
int cupti_check(const papi_host_t *host, const char *call, CUptiResult status);
#define CUPTI_CALL(host, name, parameters) cupti_check(host, #name, cupti.name(parameters))

extern const char PERMISSION_REMEDY[];

#endif
