/* Stands in for those of CUPTI's calls that need a GPU or its counter data, and for the combiner.
 * The others are found in the real library, which this one is linked with. */
#include "gpu/driver.h"

#pragma GCC visibility push(default)
#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <nvperf_host.h>
#pragma GCC visibility pop
#include <dlfcn.h>
#include <math.h>
#include <string.h>

enum { MAGIC = 0x696d6167, NAMES_SIZE = 8192 };

struct image {
    int magic, ranges;
    char names[NAMES_SIZE];
    struct standin_work work;
};

struct CUpti_RangeProfiler_Object {
    CUcontext context;
    enum { ENABLED, CONFIGURED, STARTED, PUSHED, POPPED, STOPPED } stage;
    char names[NAMES_SIZE]; /* of the metrics that the image has room for */
    struct image *image;
    struct standin_work work;
};

struct NVPA_CounterDataCombiner {
    struct image *image;
};

static bool is_initialised, is_held[STANDIN_GPUS];

/* The size of these headers, or for a struct that has grown, that of CUDA 12.6. */
#define demand_size(parameters, size)                                                              \
    demand((parameters)->structSize == (size) && !(parameters)->pPriv)
#define demand_parameters(parameters, type)                                                        \
    demand_size(parameters, CUpti_##type##_Params_STRUCT_SIZE)

/* Gives the profiler, which is at that stage and whose context is current. */
#define PROFILER(parameters, type, stage_)                                                         \
    demand_parameters(parameters, RangeProfiler_##type);                                           \
    CUpti_RangeProfiler_Object *profiler = (parameters)->pRangeProfilerObject;                     \
    demand(current_context() && profiler && profiler == current_context()->profiler);              \
    demand(profiler->stage == (stage_))

CUptiResult cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params *parameters) {
    demand_parameters(parameters, Profiler_Initialize);
    position_of(0);
    is_initialised = !standin_cuda.profiler_error;
    return (CUptiResult)standin_cuda.profiler_error;
}

CUptiResult cuptiProfilerDeviceSupported(CUpti_Profiler_DeviceSupported_Params *parameters) {
    demand_size(parameters, CUPTI_PROFILER_STRUCT_SIZE(CUpti_Profiler_DeviceSupported_Params, api));
    demand(is_initialised && parameters->api == CUPTI_PROFILER_RANGE_PROFILING);
    parameters->architecture = parameters->vGpu = parameters->confidentialCompute =
        parameters->cmp = parameters->wsl = CUPTI_PROFILER_CONFIGURATION_SUPPORTED;
    parameters->isSupported = parameters->sli =
        standin_cuda.gpus[position_of(parameters->cuDevice)].has_sli
            ? CUPTI_PROFILER_CONFIGURATION_UNSUPPORTED
            : CUPTI_PROFILER_CONFIGURATION_SUPPORTED;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiDeviceGetChipName(CUpti_Device_GetChipName_Params *parameters) {
    demand_parameters(parameters, Device_GetChipName);
    demand(is_initialised);
    parameters->pChipName = standin_cuda.gpus[position_of((int)parameters->deviceIndex)].chip;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerHostInitialize(CUpti_Profiler_Host_Initialize_Params *parameters) {
    __typeof__(cuptiProfilerHostInitialize) *real = dlsym(RTLD_NEXT, "cuptiProfilerHostInitialize");
    __atomic_add_fetch(&standin_cuda.evaluator_calls, 1, __ATOMIC_RELAXED);
    return real(parameters);
}

/* ---- The range profiler ---- */

CUptiResult cuptiRangeProfilerEnable(CUpti_RangeProfiler_Enable_Params *parameters) {
    demand_parameters(parameters, RangeProfiler_Enable);
    CUcontext context = parameters->ctx;
    demand(is_initialised && context && context == current_context());
    int gpu = position_of(context->device);
    demand(!is_held[gpu]);
    if (standin_cuda.gpus[gpu].enable_error)
        return (CUptiResult)standin_cuda.gpus[gpu].enable_error;
    context->profiler = parameters->pRangeProfilerObject = calloc(1, sizeof *context->profiler);
    demand(context->profiler);
    context->profiler->context = context;
    is_held[gpu] = true;
    standin_cuda.profilers++;
    standin_cuda.enable_calls++;
    return CUPTI_SUCCESS;
}

void destroy_profiler(CUcontext context) {
    if (!context->profiler) return;
    free(context->profiler);
    context->profiler = NULL;
    context->range = NULL;
    is_held[position_of(context->device)] = false;
    standin_cuda.profilers--;
}

CUptiResult cuptiRangeProfilerDisable(CUpti_RangeProfiler_Disable_Params *parameters) {
    PROFILER(parameters, Disable, profiler->stage);
    demand(profiler->stage < STARTED || profiler->stage == STOPPED);
    destroy_profiler(profiler->context);
    return CUPTI_SUCCESS;
}

CUptiResult
cuptiRangeProfilerGetCounterDataSize(CUpti_RangeProfiler_GetCounterDataSize_Params *parameters) {
    PROFILER(parameters, GetCounterDataSize, ENABLED);
    demand(parameters->maxNumOfRanges == 1 && parameters->maxNumRangeTreeNodes >= 1);
    for (size_t i = 0, length = 0; i < parameters->numMetrics; i++) {
        length += (size_t)snprintf(profiler->names + length, NAMES_SIZE - length, " %s ",
                                   parameters->pMetricNames[i]);
        demand(length < NAMES_SIZE);
    }
    parameters->counterDataSize = sizeof(struct image);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerCounterDataImageInitialize(
    CUpti_RangeProfiler_CounterDataImage_Initialize_Params *parameters) {
    PROFILER(parameters, CounterDataImage_Initialize, profiler->stage);
    demand(profiler->stage <= CONFIGURED && *profiler->names);
    demand(parameters->counterDataSize == sizeof(struct image));
    struct image *image = (struct image *)parameters->pCounterData;
    *image = (struct image){.magic = MAGIC};
    memcpy(image->names, profiler->names, NAMES_SIZE);
    return CUPTI_SUCCESS;
}

static const struct image *image_at(const uint8_t *bytes, size_t size) {
    const struct image *image = (const struct image *)bytes;
    demand(size == sizeof *image && image->magic == MAGIC);
    return image;
}

CUptiResult cuptiRangeProfilerSetConfig(CUpti_RangeProfiler_SetConfig_Params *parameters) {
    PROFILER(parameters, SetConfig, ENABLED);
    demand(parameters->range == CUPTI_UserRange && parameters->replayMode == CUPTI_UserReplay);
    demand(parameters->maxRangesPerPass == 1 && parameters->passIndex == 0);
    demand(parameters->numNestingLevels == 1 && parameters->minNestingLevel == 1 &&
           parameters->targetNestingLevel == 1);
    CUpti_Profiler_Host_GetNumOfPasses_Params passes = {
        CUpti_Profiler_Host_GetNumOfPasses_Params_STRUCT_SIZE,
        .configImageSize = parameters->configSize, .pConfigImage = (uint8_t *)parameters->pConfig};
    demand(cuptiProfilerHostGetNumOfPasses(&passes) == CUPTI_SUCCESS && passes.numOfPasses == 1);
    profiler->image =
        (struct image *)image_at(parameters->pCounterDataImage, parameters->counterDataImageSize);
    profiler->stage = CONFIGURED;
    standin_cuda.configure_calls++;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerStart(CUpti_RangeProfiler_Start_Params *parameters) {
    PROFILER(parameters, Start, CONFIGURED);
    profiler->stage = STARTED;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerPushRange(CUpti_RangeProfiler_PushRange_Params *parameters) {
    PROFILER(parameters, PushRange, STARTED);
    demand(parameters->pRangeName && *parameters->pRangeName);
    profiler->work = (struct standin_work){0};
    profiler->context->range = &profiler->work;
    profiler->stage = PUSHED;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerPopRange(CUpti_RangeProfiler_PopRange_Params *parameters) {
    PROFILER(parameters, PopRange, PUSHED);
    profiler->context->range = NULL;
    profiler->stage = POPPED;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerStop(CUpti_RangeProfiler_Stop_Params *parameters) {
    PROFILER(parameters, Stop, POPPED);
    parameters->isAllPassSubmitted = true;
    profiler->stage = STOPPED;
    return CUPTI_SUCCESS;
}

/* An image has room for one range, and the next is dropped unless it is initialised again. */
CUptiResult cuptiRangeProfilerDecodeData(CUpti_RangeProfiler_DecodeData_Params *parameters) {
    PROFILER(parameters, DecodeData, STOPPED);
    profiler->stage = CONFIGURED;
    parameters->numOfRangeDropped = profiler->image->ranges > 0 || standin_cuda.drops_ranges;
    if (parameters->numOfRangeDropped) return CUPTI_SUCCESS;
    profiler->image->ranges = 1;
    profiler->image->work = profiler->work;
    return CUPTI_SUCCESS;
}

CUptiResult
cuptiRangeProfilerGetCounterDataInfo(CUpti_RangeProfiler_GetCounterDataInfo_Params *parameters) {
    demand_parameters(parameters, RangeProfiler_GetCounterDataInfo);
    parameters->numTotalRanges =
        (size_t)image_at(parameters->pCounterDataImage, parameters->counterDataImageSize)->ranges;
    return CUPTI_SUCCESS;
}

/* ---- Counter data ---- */

static double value_of(const char *name, const struct standin_work *work) {
    if (standin_cuda.gives_no_values || (strstr(name, "_sass_") && work->seconds == 0)) return NAN;
    if (strstr(name, ".ratio")) return work->hits / work->lookups;
    if (strstr(name, ".pct")) return 100 * work->hits / work->lookups;
    bool is_dram = strncmp(name, "dram__", strlen("dram__")) == 0;
    double one = is_dram ? work->bytes / 2 : work->units[0];
    double other = is_dram ? work->bytes / 2 : work->units[1];
    double value = strstr(name, ".sum")   ? one + other
                   : strstr(name, ".avg") ? (one + other) / 2
                   : strstr(name, ".max") ? fmax(one, other)
                                          : fmin(one, other);
    if (strstr(name, "gpu__time_duration")) return 1e9 * work->seconds;
    return strstr(name, ".per_second") ? value / work->seconds : value;
}

CUptiResult
cuptiProfilerHostEvaluateToGpuValues(CUpti_Profiler_Host_EvaluateToGpuValues_Params *parameters) {
    demand_parameters(parameters, Profiler_Host_EvaluateToGpuValues);
    const struct image *image =
        image_at(parameters->pCounterDataImage, parameters->counterDataImageSize);
    demand(parameters->pHostObject && parameters->numMetrics > 0);
    demand(parameters->rangeIndex < (size_t)image->ranges);
    for (size_t i = 0; i < parameters->numMetrics; i++) {
        demand(strstr(image->names, parameters->ppMetricNames[i]));
        parameters->pMetricValues[i] = value_of(parameters->ppMetricNames[i], &image->work);
    }
    return CUPTI_SUCCESS;
}

NVPA_Status NVPW_CounterDataCombiner_Create(NVPW_CounterDataCombiner_Create_Params *parameters) {
    demand_size(parameters, NVPW_CounterDataCombiner_Create_Params_STRUCT_SIZE);
    demand((parameters->pCounterDataCombiner = malloc(sizeof(NVPA_CounterDataCombiner))));
    parameters->pCounterDataCombiner->image =
        (struct image *)image_at(parameters->pCounterDataDst, sizeof(struct image));
    standin_cuda.combiners++;
    return NVPA_STATUS_SUCCESS;
}

NVPA_Status NVPW_CounterDataCombiner_Destroy(NVPW_CounterDataCombiner_Destroy_Params *parameters) {
    demand_size(parameters, NVPW_CounterDataCombiner_Destroy_Params_STRUCT_SIZE);
    free(parameters->pCounterDataCombiner);
    standin_cuda.combiners--;
    return NVPA_STATUS_SUCCESS;
}

NVPA_Status
NVPW_CounterDataCombiner_SumIntoRange(NVPW_CounterDataCombiner_SumIntoRange_Params *parameters) {
    demand_size(parameters, NVPW_CounterDataCombiner_SumIntoRange_Params_STRUCT_SIZE);
    struct image *sum = parameters->pCounterDataCombiner->image;
    const struct image *image = image_at(parameters->pCounterDataSrc, sizeof *image);
    demand(parameters->rangeIndexDst < (size_t)sum->ranges && image != sum);
    demand(parameters->rangeIndexSrc < (size_t)image->ranges && !strcmp(sum->names, image->names));
    add_work(&sum->work, &image->work);
    for (size_t i = 0; i < 2 && standin_cuda.combiner_averages; i++) sum->work.units[i] /= 2;
    return NVPA_STATUS_SUCCESS;
}
