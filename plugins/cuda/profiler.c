#include "cuda/profiler.h"

#include "cuda/context.h"

static int clear_image(const papi_host_t *host, const struct profiler *profiler) {
    PARAMETERS(request, RangeProfiler_CounterDataImage_Initialize, pCounterData,
               .pRangeProfilerObject = profiler->object, .counterDataSize = profiler->size,
               .pCounterData = profiler->image);
    return CUPTI_CALL(host, cuptiRangeProfilerCounterDataImageInitialize, &request);
}

static int make_image(const papi_host_t *host, struct profiler *profiler, const char **names,
                      size_t count) {
    PARAMETERS(size, RangeProfiler_GetCounterDataSize, counterDataSize,
               .pRangeProfilerObject = profiler->object, .pMetricNames = names, .numMetrics = count,
               .maxNumOfRanges = 1, .maxNumRangeTreeNodes = 1);
    int result = CUPTI_CALL(host, cuptiRangeProfilerGetCounterDataSize, &size);
    if (result != PAPI_OK) return result;
    profiler->size = size.counterDataSize;
    profiler->image = calloc(1, profiler->size);
    return profiler->image ? clear_image(host, profiler) : host->fail(PAPI_ENOMEM, "out of memory");
}

int profiler_open(const papi_host_t *host, struct profiler *profiler, const struct chip *chip,
                  const char **names, size_t count) {
    struct configuration *configuration = &profiler->configuration;
    int result = configuration_make(host, chip, names, count, configuration);
    if (result != PAPI_OK) return result;
    if (configuration->passes > 1)
        return host->fail(PAPI_EMULPASS, "these events need %zu passes; count fewer at a time",
                          configuration->passes);
    PARAMETERS(enable, RangeProfiler_Enable, pRangeProfilerObject);
    cu.cuCtxGetCurrent(&enable.ctx);
    result = CUPTI_CALL(host, cuptiRangeProfilerEnable, &enable);
    if (result != PAPI_OK) return result;
    profiler->object = enable.pRangeProfilerObject;
    result = make_image(host, profiler, names, count);
    /* With replay left to the user, CUPTI replays nothing, and kernels still run side by side. */
    PARAMETERS(request, RangeProfiler_SetConfig, targetNestingLevel,
               .pRangeProfilerObject = profiler->object, .configSize = configuration->size,
               .pConfig = configuration->image, .counterDataImageSize = profiler->size,
               .pCounterDataImage = profiler->image, .range = CUPTI_UserRange,
               .replayMode = CUPTI_UserReplay, .maxRangesPerPass = 1, .numNestingLevels = 1,
               .minNestingLevel = 1, .passIndex = 0, .targetNestingLevel = 1);
    return result ? result : CUPTI_CALL(host, cuptiRangeProfilerSetConfig, &request);
}

int profiler_begin_range(const papi_host_t *host, struct profiler *profiler) {
    PARAMETERS(start, RangeProfiler_Start, pRangeProfilerObject,
               .pRangeProfilerObject = profiler->object);
    PARAMETERS(push, RangeProfiler_PushRange, pRangeName, .pRangeProfilerObject = profiler->object,
               .pRangeName = "papi");
    int result = clear_image(host, profiler);
    if (result == PAPI_OK) result = CUPTI_CALL(host, cuptiRangeProfilerStart, &start);
    profiler->is_started = result == PAPI_OK;
    if (result == PAPI_OK) result = CUPTI_CALL(host, cuptiRangeProfilerPushRange, &push);
    profiler->is_in_range = result == PAPI_OK;
    return result;
}

static CUptiResult pop(struct profiler *profiler) {
    PARAMETERS(request, RangeProfiler_PopRange, pRangeProfilerObject,
               .pRangeProfilerObject = profiler->object);
    profiler->is_in_range = false;
    return cupti.cuptiRangeProfilerPopRange(&request);
}

static CUptiResult stop(struct profiler *profiler, bool *is_complete) {
    PARAMETERS(request, RangeProfiler_Stop, isAllPassSubmitted,
               .pRangeProfilerObject = profiler->object);
    profiler->is_started = false;
    CUptiResult status = cupti.cuptiRangeProfilerStop(&request);
    *is_complete = request.isAllPassSubmitted;
    return status;
}

int profiler_end_range(const papi_host_t *host, struct profiler *profiler) {
    PARAMETERS(decode, RangeProfiler_DecodeData, numOfRangeDropped,
               .pRangeProfilerObject = profiler->object);
    PARAMETERS(info, RangeProfiler_GetCounterDataInfo, numTotalRanges,
               .pCounterDataImage = profiler->image, .counterDataImageSize = profiler->size);
    bool is_complete = false;
    int result = context_wait(host);
    if (result == PAPI_OK) result = cupti_check(host, "cuptiRangeProfilerPopRange", pop(profiler));
    if (result == PAPI_OK)
        result = cupti_check(host, "cuptiRangeProfilerStop", stop(profiler, &is_complete));
    if (result == PAPI_OK) result = CUPTI_CALL(host, cuptiRangeProfilerDecodeData, &decode);
    if (result == PAPI_OK) result = CUPTI_CALL(host, cuptiRangeProfilerGetCounterDataInfo, &info);
    if (result != PAPI_OK || (is_complete && !decode.numOfRangeDropped && info.numTotalRanges == 1))
        return result;
    return host->fail(
        PAPI_ECLOST,
        "CUPTI lost the counts (%zu ranges kept, %zu dropped, the pass %s); end other "
        "profilers, and start the set again",
        info.numTotalRanges, decode.numOfRangeDropped, is_complete ? "complete" : "incomplete");
}

int profiler_evaluate(const papi_host_t *host, const struct profiler *profiler,
                      const uint8_t *image, const char **names, size_t count, double *values) {
    PARAMETERS(request, Profiler_Host_EvaluateToGpuValues, pMetricValues,
               .pHostObject = profiler->configuration.evaluator, .pCounterDataImage = image,
               .counterDataImageSize = profiler->size, .rangeIndex = 0, .ppMetricNames = names,
               .numMetrics = count, .pMetricValues = values);
    return count ? CUPTI_CALL(host, cuptiProfilerHostEvaluateToGpuValues, &request) : PAPI_OK;
}

void profiler_disable(struct profiler *profiler) {
    bool is_complete;
    if (profiler->is_in_range) pop(profiler);
    if (profiler->is_started) stop(profiler, &is_complete);
    PARAMETERS(request, RangeProfiler_Disable, pRangeProfilerObject,
               .pRangeProfilerObject = profiler->object);
    if (profiler->object) cupti.cuptiRangeProfilerDisable(&request);
}

void profiler_free(struct profiler *profiler) {
    configuration_free(&profiler->configuration);
    free(profiler->image);
}
