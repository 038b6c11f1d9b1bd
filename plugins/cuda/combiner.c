#include "cuda/combiner.h"

#include "common/nvidia/library.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The library of CUDA 13.2 still has these calls, and its header no longer declares them. */
struct create_parameters {
    size_t size;
    void *reserved;
    uint8_t *destination;
    void *combiner;
};

struct destroy_parameters {
    size_t size;
    void *reserved, *combiner;
};

struct sum_parameters {
    size_t size;
    void *reserved, *combiner;
    size_t destination_range;
    const uint8_t *source;
    size_t source_range;
};

static struct {
    int (*NVPW_CounterDataCombiner_Create)(struct create_parameters *);
    int (*NVPW_CounterDataCombiner_Destroy)(struct destroy_parameters *);
    int (*NVPW_CounterDataCombiner_SumIntoRange)(struct sum_parameters *);
} calls;
static bool is_loaded;

int combiner_load(const papi_host_t *host, void *cupti_library) {
    /* CUPTI loads it by its bare name, so the copy that is loaded here is the one that both use. */
    static const char name[] = "libnvperf_host.so";
    char path[PATH_MAX];
    void *handle;
    if (nvidia_setting(host, "perfworks_library", "PAPI_CUDA_PERFWORKS", path, sizeof path)) {
        if (!(handle = dlopen(path, RTLD_LAZY)))
            return host->fail(PAPI_ENOSUPP, "%s, which is named as %s, does not load: %s", path,
                              name, dlerror());
    } else {
        const char *beside = nvidia_path(cupti_library), *slash = strrchr(beside, '/');
        snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - beside) : 0, beside, name);
        handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
        if (!handle) handle = dlopen(path, RTLD_LAZY);
        if (!handle) handle = dlopen(name, RTLD_LAZY);
    }
    is_loaded = handle && NVIDIA_BIND(calls, handle, NVPW_CounterDataCombiner_Create) &&
                NVIDIA_BIND(calls, handle, NVPW_CounterDataCombiner_Destroy) &&
                NVIDIA_BIND(calls, handle, NVPW_CounterDataCombiner_SumIntoRange);
    return PAPI_OK;
}

int combiner_open(const papi_host_t *host, struct combiner *combiner, size_t image_size) {
    if (!is_loaded)
        return host->fail(
            PAPI_ENOSUPP,
            "ratios, minima and maxima need the counter data combiner of "
            "libnvperf_host.so; name that file in PAPI_CUDA_PERFWORKS, or count sums");
    *combiner = (struct combiner){.image = malloc(image_size), .size = image_size};
    return combiner->image ? PAPI_OK : host->fail(PAPI_ENOMEM, "out of memory");
}

int combiner_add(const papi_host_t *host, struct combiner *combiner, const uint8_t *image) {
    if (combiner->range_count++ == 0) {
        memcpy(combiner->image, image, combiner->size);
        return PAPI_OK;
    }
    int status = 0;
    if (!combiner->object) {
        struct create_parameters create = {sizeof create, .destination = combiner->image};
        status = calls.NVPW_CounterDataCombiner_Create(&create);
        if (!status) combiner->object = create.combiner;
    }
    struct sum_parameters sum = {sizeof sum, .combiner = combiner->object, .source = image};
    if (!status) status = calls.NVPW_CounterDataCombiner_SumIntoRange(&sum);
    if (!status) return PAPI_OK;
    return host->fail(PAPI_ECMP,
                      "libnvperf_host cannot add up two reads (status %d); count sums, and divide "
                      "them yourself",
                      status);
}

void combiner_clear(struct combiner *combiner) {
    struct destroy_parameters destroy = {sizeof destroy, .combiner = combiner->object};
    if (combiner->object) calls.NVPW_CounterDataCombiner_Destroy(&destroy);
    combiner->object = NULL;
    combiner->range_count = 0;
}

void combiner_close(struct combiner *combiner) {
    combiner_clear(combiner);
    free(combiner->image);
}
