/* Work with known counts: kernels.cu on a GPU, or the stand-in. Each is a library that exports
 * `gpu_kernels`. */
#ifndef TESTS_GPU_KERNELS_H
#define TESTS_GPU_KERNELS_H

enum { FMA_BLOCKS = 1024, FMA_THREADS = 256, FMA_STEPS = 1000, COPY_BYTES = 1 << 30 };
#define FMAS ((double)FMA_BLOCKS * FMA_THREADS * FMA_STEPS)

struct gpu_kernels {
    /* Makes a context on GPU 0. Returns NULL, or what is wrong. */
    const char *(*prepare)(void);
    /* These return before the work is done. The second has a quarter of each warp at work, for a
     * third of the steps. */
    void (*multiply_add)(void);
    void (*multiply_add_sparsely)(void);
    void (*copy)(void);
    void (*wait)(void);
};

#endif
