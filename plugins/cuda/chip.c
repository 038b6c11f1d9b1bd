#include "cuda/chip.h"

#include "common/arena/arena.h"
#include "common/ascii.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int fail_no_memory(const papi_host_t *host) {
    return host->fail(PAPI_ENOMEM, "out of memory");
}

bool chip_is_known(const char *name, struct chip *chip, char *known, size_t size) {
    PARAMETERS(chips, Profiler_Host_GetSupportedChips, ppChipNames);
    if (cupti.cuptiProfilerHostGetSupportedChips(&chips)) chips.numChips = 0;
    *known = '\0';
    for (size_t i = 0; i < chips.numChips; i++) {
        size_t length = strlen(known);
        snprintf(known + length, size - length, " %s", chips.ppChipNames[i]);
        if (!ascii_equal(name, chips.ppChipNames[i])) continue;
        snprintf(chip->name, sizeof chip->name, "%s", chips.ppChipNames[i]);
        return true;
    }
    return false;
}

static int make_object(const papi_host_t *host, const struct chip *chip,
                       CUpti_Profiler_Host_Object **object) {
    PARAMETERS(request, Profiler_Host_Initialize, pHostObject,
               .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER, .pChipName = chip->name);
    int result = CUPTI_CALL(host, cuptiProfilerHostInitialize, &request);
    *object = result == PAPI_OK ? request.pHostObject : NULL;
    return result;
}

static void free_object(CUpti_Profiler_Host_Object *object) {
    PARAMETERS(request, Profiler_Host_Deinitialize, pHostObject, .pHostObject = object);
    if (object) cupti.cuptiProfilerHostDeinitialize(&request);
}

/* All metrics of a type have the same forms. CUPTI 12.9 tells them only for a name that has one. */
static int load_forms(const papi_host_t *host, struct chip *chip, const struct metric *example) {
    static const char *const a_form[CUPTI_METRIC_TYPE__COUNT] = {
        [CUPTI_METRIC_TYPE_COUNTER] = ".sum",
        [CUPTI_METRIC_TYPE_RATIO] = ".ratio",
        [CUPTI_METRIC_TYPE_THROUGHPUT] = ".avg.pct_of_peak_sustained_elapsed"};
    char name[METRIC_NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", example->name, a_form[example->type]);
    PARAMETERS(request, Profiler_Host_GetSubMetrics, ppSubMetrics, .pHostObject = chip->object,
               .metricType = example->type, .pMetricName = name);
    int result = CUPTI_CALL(host, cuptiProfilerHostGetSubMetrics, &request);
    if (result != PAPI_OK) return result;
    struct forms *forms = &chip->forms[example->type];
    forms->count = request.numOfSubmetrics;
    forms->suffixes = arena_take(&chip->arena, forms->count * sizeof *forms->suffixes);
    if (!forms->suffixes) return fail_no_memory(host);
    for (size_t i = 0; i < forms->count; i++)
        if (!(forms->suffixes[i] = arena_format(&chip->arena, "%s", request.ppSubMetrics[i])))
            return fail_no_memory(host);
    return PAPI_OK;
}

static int load_metrics(const papi_host_t *host, struct chip *chip, CUpti_MetricType type) {
    PARAMETERS(request, Profiler_Host_GetBaseMetrics, numMetrics, .pHostObject = chip->object,
               .metricType = type);
    int result = CUPTI_CALL(host, cuptiProfilerHostGetBaseMetrics, &request);
    if (result != PAPI_OK || request.numMetrics == 0) return result;
    struct metric *metrics =
        reallocarray(chip->metrics, chip->metric_count + request.numMetrics, sizeof *metrics);
    if (!metrics) return fail_no_memory(host);
    chip->metrics = metrics;
    for (size_t i = 0; i < request.numMetrics; i++) {
        const char *name = arena_format(&chip->arena, "%s", request.ppMetricNames[i]);
        if (!name) return fail_no_memory(host);
        metrics[chip->metric_count++] = (struct metric){name, type};
    }
    return load_forms(host, chip, &metrics[chip->metric_count - 1]);
}

static int compare_metrics(const void *one, const void *other) {
    return ascii_compare(((const struct metric *)one)->name, ((const struct metric *)other)->name);
}

int chip_load(const papi_host_t *host, struct chip *chip) {
    if (chip->object) return PAPI_OK;
    int result = make_object(host, chip, &chip->object);
    for (int type = 0; type <= CUPTI_METRIC_TYPE_THROUGHPUT && result == PAPI_OK; type++)
        result = load_metrics(host, chip, (CUpti_MetricType)type);
    if (result == PAPI_OK)
        qsort(chip->metrics, chip->metric_count, sizeof *chip->metrics, compare_metrics);
    else
        chip_unload(chip);
    return result;
}

void chip_unload(struct chip *chip) {
    free_object(chip->object);
    free(chip->metrics);
    arena_free(chip->arena);
    size_t kept = offsetof(struct chip, object);
    memset((char *)chip + kept, 0, sizeof *chip - kept);
}

const struct metric *chip_metric(const struct chip *chip, const char *name) {
    return bsearch(&(struct metric){.name = name}, chip->metrics, chip->metric_count,
                   sizeof *chip->metrics, compare_metrics);
}

int chip_form(const struct chip *chip, const struct metric *metric, const char *suffix) {
    const struct forms *forms = &chip->forms[metric->type];
    for (size_t i = 0; i < forms->count; i++)
        if (ascii_equal(forms->suffixes[i], suffix)) return (int)i;
    return -1;
}

void chip_describe(const struct chip *chip, const char *name, const char **description,
                   const char **unit) {
    PARAMETERS(request, Profiler_Host_GetMetricProperties, metricType, .pHostObject = chip->object,
               .pMetricName = name);
    bool is_known = cupti.cuptiProfilerHostGetMetricProperties(&request) == CUPTI_SUCCESS;
    *description = is_known && request.pDescription ? request.pDescription : "";
    *unit = is_known && request.pDimUnit ? request.pDimUnit : "";
}

/* An object never forgets a metric that was added, so each configuration has its own. */
int configuration_make(const papi_host_t *host, const struct chip *chip, const char **names,
                       size_t count, struct configuration *configuration) {
    *configuration = (struct configuration){0};
    int result = make_object(host, chip, &configuration->evaluator);
    CUpti_Profiler_Host_Object *object = configuration->evaluator;
    PARAMETERS(add, Profiler_Host_ConfigAddMetrics, numMetrics, .pHostObject = object,
               .ppMetricNames = names, .numMetrics = count);
    if (result == PAPI_OK) result = CUPTI_CALL(host, cuptiProfilerHostConfigAddMetrics, &add);
    PARAMETERS(size, Profiler_Host_GetConfigImageSize, configImageSize, .pHostObject = object);
    if (result == PAPI_OK) result = CUPTI_CALL(host, cuptiProfilerHostGetConfigImageSize, &size);
    if (result != PAPI_OK) return result;

    configuration->size = size.configImageSize;
    if (!(configuration->image = malloc(configuration->size))) return fail_no_memory(host);
    PARAMETERS(image, Profiler_Host_GetConfigImage, pConfigImage, .pHostObject = object,
               .configImageSize = configuration->size, .pConfigImage = configuration->image);
    result = CUPTI_CALL(host, cuptiProfilerHostGetConfigImage, &image);
    PARAMETERS(passes, Profiler_Host_GetNumOfPasses, numOfPasses,
               .configImageSize = configuration->size, .pConfigImage = configuration->image);
    if (result == PAPI_OK) result = CUPTI_CALL(host, cuptiProfilerHostGetNumOfPasses, &passes);
    configuration->passes = passes.numOfPasses;
    return result;
}

void configuration_free(struct configuration *configuration) {
    free_object(configuration->evaluator);
    free(configuration->image);
}
