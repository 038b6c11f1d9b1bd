/* Stands in for libcuda.so.1. CUDA_VISIBLE_DEVICES takes digits. */
#include "gpu/driver.h"

#include "gpu/kernels.h"

#include <string.h>
#include <unistd.h>

enum { MOST_CONTEXTS = 64, DEEPEST = 4 };

/* The first are the primary ones. */
static struct CUctx_st contexts[MOST_CONTEXTS];
static int context_count = STANDIN_GPUS, visible[STANDIN_GPUS], visible_count;
static unsigned long long last_id;
static pid_t owner;
static __thread CUcontext stack[DEEPEST];
static __thread int depth;

#define demand_start() demand(owner == getpid())

CUcontext current_context(void) {
    demand_start();
    return stack[depth];
}

int position_of(CUdevice device) {
    demand_start();
    demand(device >= 0 && device < visible_count);
    return visible[device];
}

void add_work(struct standin_work *sum, const struct standin_work *work) {
    sum->units[0] += work->units[0];
    sum->units[1] += work->units[1];
    sum->bytes += work->bytes;
    sum->hits += work->hits;
    sum->lookups += work->lookups;
    sum->seconds += work->seconds;
}

CUresult cuInit(unsigned flags) {
    demand(flags == 0 && (!owner || owner == getpid()));
    if (standin_cuda.init_error) return (CUresult)standin_cuda.init_error;
    const char *list = getenv("CUDA_VISIBLE_DEVICES");
    visible_count = 0;
    for (list = list ? list : "012"; *list && visible_count < STANDIN_GPUS; list++)
        if (*list != ',') visible[visible_count++] = *list - '0';
    if (visible_count == 0) return CUDA_ERROR_NO_DEVICE;
    owner = getpid();
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) {
    *version = standin_cuda.driver_version;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(__attribute__((unused)) CUresult error, const char **text) {
    *text = "an error of the stand-in";
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
    demand_start();
    *count = visible_count;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    position_of(*device = ordinal);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
    static const char *const models[] = STANDIN_MODELS;
    snprintf(name, (size_t)size, "%s", models[position_of(device)]);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device) {
    memset(uuid->bytes, 0xa0 + position_of(device), sizeof uuid->bytes);
    uuid->bytes[0] = 0x11;
    return CUDA_SUCCESS;
}

/* Each answer is 100 times the GPU's position, plus the place of PAPI's attribute in its list. */
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    static const CUdevice_attribute in_papis_order[] = {
        CU_DEVICE_ATTRIBUTE_WARP_SIZE,
        CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK,
        CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,
        CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X,
        CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y,
        CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z,
        CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X,
        CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y,
        CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z,
        CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
        CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
        CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS,
        CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY,
        CU_DEVICE_ATTRIBUTE_GPU_OVERLAP,
        CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING,
        CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY,
        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
        CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR};
    for (size_t i = 0; i < sizeof in_papis_order / sizeof *in_papis_order; i++) {
        *value = 100 * position_of(device) + (int)i;
        if (in_papis_order[i] == attribute) return CUDA_SUCCESS;
    }
    return CUDA_ERROR_INVALID_VALUE;
}

/* ---- Contexts ---- */

static CUcontext bring_up(CUcontext context, CUdevice device) {
    position_of(device);
    if (!context->id || context->device != device)
        *context = (struct CUctx_st){.id = ++last_id, .device = device};
    return context;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    *context = bring_up(&contexts[position_of(device)], device);
    standin_cuda.retained++;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    demand(standin_cuda.retained > 0 && !contexts[position_of(device)].profiler);
    standin_cuda.retained--;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    *context = current_context();
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
    if (!current_context()) return CUDA_ERROR_INVALID_CONTEXT;
    *device = current_context()->device;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
    demand_start();
    demand(context);
    *id = context->id;
    return *id ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUresult cuCtxPushCurrent(CUcontext context) {
    demand_start();
    demand(context && context->id && depth + 1 < DEEPEST);
    stack[++depth] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
    demand(depth > 0);
    *context = stack[depth--];
    return CUDA_SUCCESS;
}

/* Work is done as late as possible, so it falls into the wrong range unless it is waited for. */
CUresult cuCtxSynchronize(void) {
    CUcontext context = current_context();
    demand(context && context->id);
    if (context->range) add_work(context->range, &context->launched);
    context->launched = (struct standin_work){0};
    return CUDA_SUCCESS;
}

/* ---- What a program does ---- */

static void set_device(int device) {
    demand(cuInit(0) == CUDA_SUCCESS && depth == 0);
    stack[0] = bring_up(&contexts[position_of(device)], device);
}

static void create_context(int device) {
    demand(cuInit(0) == CUDA_SUCCESS && depth == 0 && context_count < MOST_CONTEXTS);
    stack[0] = bring_up(&contexts[context_count++], device);
}

static void forget_context(void) {
    demand(depth == 0);
    stack[0] = NULL;
}

static void reset_device(void) {
    destroy_profiler(current_context());
    current_context()->id = 0;
    forget_context();
}

static void launch(struct standin_work work) {
    demand(current_context() && depth == 0);
    add_work(&current_context()->launched, &work);
}

struct standin_cuda standin_cuda = {
    .driver_version = CUDA_VERSION,
    .gpus = {{.chip = "GH100"}, {.chip = "GV100"}, {.chip = "GA100"}},
    .set_device = set_device,
    .create_context = create_context,
    .reset_device = reset_device,
    .forget_context = forget_context,
    .launch = launch};

static const char *prepare(void) {
    set_device(0);
    return NULL;
}

static void multiply_add(void) {
    launch((struct standin_work){{FMAS / 2, FMAS / 2}, 0, FMAS, FMAS / 32, 1e-4});
}

static void multiply_add_sparsely(void) {
    launch((struct standin_work){{FMAS / 24, FMAS / 24}, 0, FMAS / 12, FMAS / 96, 1e-4});
}

static void copy(void) { launch((struct standin_work){.bytes = COPY_BYTES, .seconds = 1e-3}); }
static void wait_for_all(void) { cuCtxSynchronize(); }

STANDIN_EXPORT struct gpu_kernels gpu_kernels = {prepare, multiply_add, multiply_add_sparsely, copy,
                                                 wait_for_all};
