/* gpu KERNELS: a read of GPU counters beside the CUPTI calls that it needs, as medians. Each timed
 * operation follows a launch that has finished. */
#include "cuda/libraries.h"
#include "gpu/kernels.h"

#include <papi.h>
#include <papillon.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 101, METRIC_COUNT = 2 };
static const char *metrics[METRIC_COUNT] = {"dram__bytes_read.sum", "dram__bytes_write.sum"};

struct context_functions cu;
struct cupti_functions cupti;
static const struct gpu_kernels *kernels;

#define MUST(call) ((call) ? fail(#call) : (void)0)
static void fail(const char *call) {
    fprintf(stderr, "%s failed: %s\n", call, papillon_error_detail());
    exit(2);
}

static int compare(const void *one, const void *other) {
    return (*(const double *)one > *(const double *)other) -
           (*(const double *)one < *(const double *)other);
}

static double measure(const char *figure, void (*operation)(void)) {
    double times[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++) {
        kernels->multiply_add();
        kernels->wait();
        long long began = PAPI_get_real_nsec();
        operation();
        times[i] = (double)(PAPI_get_real_nsec() - began) / 1e3;
    }
    qsort(times, ROUNDS, sizeof *times, compare);
    printf("%-12s %10.2f us\n", figure, times[ROUNDS / 2]);
    return times[ROUNDS / 2];
}

/* ---- Through the library ---- */

static int set = PAPI_NULL;
static long long values[METRIC_COUNT];

static void papi_read(void) { MUST(PAPI_read(set, values)); }
static void papi_read_reset(void) { MUST(PAPI_read(set, values) || PAPI_reset(set)); }
static void papi_stop_start(void) { MUST(PAPI_stop(set, values) || PAPI_start(set)); }

static double measure_library(void) {
    long long began = PAPI_get_real_nsec();
    MUST(PAPI_library_init(PAPI_VER_CURRENT) < 0 || PAPI_create_eventset(&set));
    for (size_t i = 0; i < METRIC_COUNT; i++) MUST(PAPI_add_named_event(set, metrics[i]));
    MUST(PAPI_start(set));
    printf("%-12s %10.2f us\n", "first_start", (double)(PAPI_get_real_nsec() - began) / 1e3);
    double read = measure("read", papi_read);
    measure("read_reset", papi_read_reset);
    measure("stop_start", papi_stop_start);
    MUST(PAPI_stop(set, values) || PAPI_cleanup_eventset(set));
    return read;
}

/* ---- Directly ---- */

static CUpti_Profiler_Host_Object *evaluator;
static CUpti_RangeProfiler_Object *profiler;
static uint8_t *image;
static size_t image_size;

/* Makes a call, and leaves its parameters in `variable`. */
#define CALL(variable, function, type, ...)                                                        \
    PARAMETERS(variable, type, __VA_ARGS__);                                                       \
    MUST(cupti.cupti##function(&(variable)))
#define PROFILER_CALL(variable, name, last, ...)                                                   \
    CALL(variable, RangeProfiler##name, RangeProfiler_##name, last,                                \
         .pRangeProfilerObject = profiler, __VA_ARGS__)

/* The copies that the plugin has loaded. */
static void bind_functions(void) {
    const char *files[] = {getenv("PAPI_CUDA_CUPTI"), "libcupti.so.13", "libcupti.so.12"};
    const char *driver_file = getenv("PAPI_CUDA_MAIN");
    void *library = NULL, *driver = dlopen(driver_file ? driver_file : "libcuda.so.1", RTLD_LAZY);
    for (size_t i = 0; i < sizeof files / sizeof *files && !library; i++)
        if (files[i]) library = dlopen(files[i], RTLD_LAZY | RTLD_NOLOAD);
    MUST(!library || !driver);
#define BIND_CUPTI(name) MUST(!NVIDIA_BIND(cupti, library, name));
#define BIND_DRIVER(name) MUST(!NVIDIA_BIND(cu, driver, name));
    CUPTI_FUNCTIONS(BIND_CUPTI)
    CONTEXT_FUNCTIONS(BIND_DRIVER)
}

static void clear_image(void) {
    CALL(clear, RangeProfilerCounterDataImageInitialize, RangeProfiler_CounterDataImage_Initialize,
         pCounterData, .pRangeProfilerObject = profiler, .counterDataSize = image_size,
         .pCounterData = image);
}

static void configure(void) {
    static uint8_t *configuration;
    CALL(chip, DeviceGetChipName, Device_GetChipName, pChipName, .deviceIndex = 0);
    CALL(host, ProfilerHostInitialize, Profiler_Host_Initialize, pHostObject,
         .pChipName = chip.pChipName);
    evaluator = host.pHostObject;
    CALL(add, ProfilerHostConfigAddMetrics, Profiler_Host_ConfigAddMetrics, numMetrics,
         .pHostObject = evaluator, .ppMetricNames = metrics, .numMetrics = METRIC_COUNT);
    CALL(size, ProfilerHostGetConfigImageSize, Profiler_Host_GetConfigImageSize, configImageSize,
         .pHostObject = evaluator);
    configuration = malloc(size.configImageSize);
    CALL(get, ProfilerHostGetConfigImage, Profiler_Host_GetConfigImage, pConfigImage,
         .pHostObject = evaluator, .configImageSize = size.configImageSize,
         .pConfigImage = configuration);
    CUcontext context;
    MUST(cu.cuCtxGetCurrent(&context));
    PROFILER_CALL(enable, Enable, pRangeProfilerObject, .ctx = context);
    profiler = enable.pRangeProfilerObject;
    PROFILER_CALL(data, GetCounterDataSize, counterDataSize, .pMetricNames = metrics,
                  .numMetrics = METRIC_COUNT, .maxNumOfRanges = 1, .maxNumRangeTreeNodes = 1);
    image = calloc(1, image_size = data.counterDataSize);
    clear_image();
    PROFILER_CALL(config, SetConfig, targetNestingLevel, .configSize = size.configImageSize,
                  .pConfig = configuration, .counterDataImageSize = image_size,
                  .pCounterDataImage = image, .range = CUPTI_UserRange,
                  .replayMode = CUPTI_UserReplay, .maxRangesPerPass = 1, .numNestingLevels = 1,
                  .minNestingLevel = 1, .targetNestingLevel = 1);
}

static void begin_range(void) {
    clear_image();
    PROFILER_CALL(start, Start, pRangeProfilerObject, );
    PROFILER_CALL(push, PushRange, pRangeName, .pRangeName = "bench");
}

static void end_range(void) {
    double results[METRIC_COUNT];
    MUST(cu.cuCtxSynchronize());
    PROFILER_CALL(pop, PopRange, pRangeProfilerObject, );
    PROFILER_CALL(stop, Stop, isAllPassSubmitted, );
    PROFILER_CALL(decode, DecodeData, numOfRangeDropped, );
    CALL(evaluate, ProfilerHostEvaluateToGpuValues, Profiler_Host_EvaluateToGpuValues,
         pMetricValues, .pHostObject = evaluator, .pCounterDataImage = image,
         .counterDataImageSize = image_size, .ppMetricNames = metrics, .numMetrics = METRIC_COUNT,
         .pMetricValues = results);
}

static void direct_read(void) {
    end_range();
    begin_range();
}

int main(int argc, char **argv) {
    void *library = argc > 1 ? dlopen(argv[1], RTLD_LAZY) : NULL;
    kernels = library ? dlsym(library, "gpu_kernels") : NULL;
    MUST(!kernels || kernels->prepare());
    double read = measure_library();
    bind_functions();
    configure();
    begin_range();
    double direct = measure("cupti_calls", direct_read);
    end_range();
    PROFILER_CALL(disable, Disable, pRangeProfilerObject, );
    printf("A read takes %.2f us more than its CUPTI calls, or %.2f times as long.\n",
           read - direct, read / direct);
    return 0;
}
