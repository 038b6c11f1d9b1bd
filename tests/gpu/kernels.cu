#include "gpu/kernels.h"

#include <cuda_runtime.h>

static float4 *source, *destination;

static __global__ void multiply_add_kernel(float *never, int steps) {
    float value = threadIdx.x;
#pragma unroll 8
    for (int i = 0; i < steps; i++)
        asm volatile("fma.rn.f32 %0,%0,%1,%2;" : "+f"(value) : "f"(1.0001f), "f"(0.5f));
    if (value == -1) *never = value;
}

static __global__ void copy_kernel(const float4 *from, float4 *to) {
    size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
    to[i] = from[i];
}

static void multiply_add() { multiply_add_kernel<<<FMA_BLOCKS, FMA_THREADS>>>(nullptr, FMA_STEPS); }
static void multiply_add_sparsely() { multiply_add_kernel<<<8 * FMA_BLOCKS, 8>>>(nullptr, FMA_STEPS / 3); }
static void copy() { copy_kernel<<<COPY_BYTES / sizeof(float4) / 256, 256>>>(source, destination); }
static void wait_for_all() { cudaDeviceSynchronize(); }

static const char *prepare() {
    cudaError_t status = cudaMalloc(&source, COPY_BYTES);
    if (!status) status = cudaMalloc(&destination, COPY_BYTES);
    if (!status) multiply_add(), copy(), status = cudaGetLastError();
    if (!status) status = cudaDeviceSynchronize();
    return status ? cudaGetErrorString(status) : nullptr;
}

extern "C" {
struct gpu_kernels gpu_kernels = {prepare, multiply_add, multiply_add_sparsely, copy, wait_for_all};
}
