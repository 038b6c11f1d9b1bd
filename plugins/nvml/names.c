#include "nvml/names.h"

#include "nvml/quantities.h"

#include <stdio.h>

static int emit_event(const char *name, const struct quantity *quantity, int gpu,
                      papi_emit_fn *emit, void *sink) {
    enum source source = quantity->source;
    char description[PAPI_HUGE_STR_LEN];
    snprintf(description, sizeof description, "%s%s", quantity->description,
             gpu != ALL_GPUS                     ? ""
             : quantity->over_gpus == SUM_OF_ALL ? " The sum over all GPUs."
                                                 : " The mean of all GPUs.");
    papi_event_t event = {.name = name,
                          .description = description,
                          .units = quantity->units,
                          .note = quantity->note,
                          .id = id_of(quantity, gpu),
                          .kind = PAPI_KIND_GAUGE,
                          .device = gpu == ALL_GPUS ? NULL : gpus[gpu].uuid};
    if (source == ENERGY || source == THROTTLED_TIME) event.kind = PAPI_KIND_COUNTER;
    if (source == THROTTLE_REASONS) event.data_type = PAPI_DATATYPE_BIT64;
    if (source == GPM) {
        event.kind = PAPI_KIND_INTERVAL;
        event.data_type = PAPI_DATATYPE_FP64;
    }
    return emit(sink, &event);
}

/* A level that has no value just now may have one later. */
static nvmlReturn_t probe(const struct quantity *quantity, int gpu) {
    uint64_t value;
    nvmlReturn_t status = quantity_read(quantity, &gpus[gpu], &value);
    return status == NVML_ERROR_NO_DATA ? NVML_SUCCESS : status;
}

static int list_quantity(const struct quantity *quantity, papi_emit_fn *emit, void *sink) {
    char name[PAPI_2MAX_STR_LEN];
    bool all_have_it = quantity->over_gpus != EACH_ALONE;
    int result = PAPI_OK;
    for (int gpu = 0; gpu < gpu_count && result == PAPI_OK; gpu++) {
        if (probe(quantity, gpu)) {
            all_have_it &= gpus[gpu].status != NVML_SUCCESS;
            continue;
        }
        snprintf(name, sizeof name, "%.95s:device_%d:%s", gpus[gpu].model, gpu,
                 quantity->papi_name ? quantity->papi_name : quantity->name);
        result = emit_event(name, quantity, gpu, emit, sink);
        snprintf(name, sizeof name, "%s:device=%d", quantity->name, gpu);
        if (result == PAPI_OK) result = emit_event(name, quantity, gpu, emit, sink);
    }
    if (result != PAPI_OK || !all_have_it) return result;
    snprintf(name, sizeof name, "%s:all", quantity->name);
    return emit_event(name, quantity, ALL_GPUS, emit, sink);
}

int names_list(__attribute__((unused)) const papi_host_t *host,
               __attribute__((unused)) const papi_event_t *parent, papi_emit_fn *emit, void *sink) {
    int result = PAPI_OK;
    for (size_t i = 0; i < quantity_count && result == PAPI_OK; i++)
        result = list_quantity(&quantities[i], emit, sink);
    return result;
}

static const struct quantity *quantity_named(const char *name) {
    for (const struct quantity *at = quantities; at < quantities + quantity_count; at++)
        if (ascii_equal(name, at->name) || (at->papi_name && ascii_equal(name, at->papi_name)))
            return at;
    return NULL;
}

static const char *uuid_of(int gpu) { return gpus[gpu].uuid; }

static int find_gpu(const papi_host_t *host, const char *text, int *gpu) {
    *gpu = nvidia_device_named(text, gpu_count, uuid_of);
    if (*gpu >= 0) return PAPI_OK;
    return host->fail(PAPI_ENOEVNT,
                      "%s \"%s\"; nvml takes a UUID or a number from 0 to %d, as `nvidia-smi -L` "
                      "shows them",
                      *gpu == NVIDIA_NO_DEVICE ? "there is no GPU"
                                               : "several GPUs' UUIDs begin with",
                      text, gpu_count - 1);
}

/* Cuts `text` at its first colon, and returns what follows, or NULL. */
static char *split(char *text) {
    char *colon = text ? strchr(text, ':') : NULL;
    if (colon) *colon++ = '\0';
    return colon;
}

static int parse(const papi_host_t *host, char *first, const struct quantity **quantity, int *gpu) {
    char *second = split(first), *third = split(second);
    const char *device = !second ? "0" : ascii_after(second, third ? "device_" : "device=");
    *quantity = quantity_named(third ? third : first);
    if (!*quantity) return PAPI_ENOEVNT;
    if (!device && !third && ascii_equal(second, "all")) {
        *gpu = ALL_GPUS;
        if ((*quantity)->over_gpus != EACH_ALONE) return PAPI_OK;
        return host->fail(PAPI_ENOEVNT, "%s does not add up over GPUs; give it :device=N", first);
    }
    int result = device ? find_gpu(host, device, gpu) : PAPI_ENOEVNT;
    if (result != PAPI_OK || !third || gpus[*gpu].status || ascii_equal(first, gpus[*gpu].model))
        return result;
    return host->fail(PAPI_ENOEVNT, "GPU %d is a %s; %s:device=%d names it on any model", *gpu,
                      gpus[*gpu].model, (*quantity)->name, *gpu);
}

int names_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink) {
    char copy[PAPI_HUGE_STR_LEN];
    snprintf(copy, sizeof copy, "%s", name);
    const struct quantity *quantity;
    int gpu = 0, result = parse(host, copy, &quantity, &gpu);
    if (result != PAPI_OK) return result;
    for (int i = 0; i < gpu_count; i++) {
        bool is_part = gpu == ALL_GPUS ? !gpus[i].status : gpu == i;
        nvmlReturn_t status = is_part ? probe(quantity, i) : NVML_SUCCESS;
        if (status) return gpu_fail(host, i, quantity->name, status);
    }
    return emit_event(name, quantity, gpu, emit, sink);
}
