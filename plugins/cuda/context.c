#include "cuda/context.h"

/* Adding events and opening sets both hold the library's lock. */
static struct context noted[NVIDIA_MOST_DEVICES];

static bool is_alive(const struct context *context) {
    unsigned long long id;
    return context->handle && cu.cuCtxGetId(context->handle, &id) == CUDA_SUCCESS &&
           id == context->id;
}

bool context_current(struct context *context) {
    CUdevice handle;
    *context = (struct context){0};
    if (!driver_is_usable() || cu.cuCtxGetCurrent(&context->handle) || !context->handle ||
        cu.cuCtxGetId(context->handle, &context->id) || cu.cuCtxGetDevice(&handle))
        return false;
    while (context->device < device_count && cuda_driver.devices[context->device].handle != handle)
        context->device++;
    return context->device < device_count;
}

void context_note_current(void) {
    struct context current;
    if (context_current(&current)) noted[current.device] = current;
}

void contexts_forget(void) { memset(noted, 0, sizeof noted); }

int context_choose(const papi_host_t *host, int device, struct context *context) {
    context_note_current();
    *context = noted[device];
    if (is_alive(context)) return PAPI_OK;
    *context = (struct context){.device = device};
    CUresult status =
        cu.cuDevicePrimaryCtxRetain(&context->handle, cuda_driver.devices[device].handle);
    context->is_retained = status == CUDA_SUCCESS;
    if (!status) status = cu.cuCtxGetId(context->handle, &context->id);
    if (!status) return PAPI_OK;
    return host->fail(PAPI_ECMP,
                      "CUDA gives no context on GPU %d: %s; in exclusive mode, only one process "
                      "can have it",
                      device, cuda_driver_error((int)status));
}

void context_release(const struct context *context) {
    if (context->is_retained)
        cu.cuDevicePrimaryCtxRelease(cuda_driver.devices[context->device].handle);
}

bool context_enter(const struct context *context) {
    return is_alive(context) && cu.cuCtxPushCurrent(context->handle) == CUDA_SUCCESS;
}

void context_leave(void) {
    CUcontext left;
    cu.cuCtxPopCurrent(&left);
}

int context_wait(const papi_host_t *host) {
    CUresult status = cu.cuCtxSynchronize();
    if (!status) return PAPI_OK;
    return host->fail(PAPI_ECMP,
                      "waiting for the GPU failed: %s; a kernel has failed, or a graph is being "
                      "captured",
                      cuda_driver_error((int)status));
}
