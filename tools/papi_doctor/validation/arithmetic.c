/* One kernel for each width and precision, since presets give each its own weight. */
#include "papi_doctor/validation/kernels.h"

#include <stddef.h>
#include <sys/auxv.h>
#include <sys/prctl.h>

enum { PER_ROUND = 4 };

/* `operations` is for one instruction. Register 0 holds zeros, which need no microcode. */
#define KERNEL(symbol, label, needs, operations, instruction)                                      \
    static void run_##symbol(long rounds) {                                                        \
        __asm__ volatile(BEFORE_##needs LOOP(".rept 4\n" instruction "\n.endr") AFTER_##needs      \
                         : "+r"(rounds)                                                            \
                         :                                                                         \
                         : "cc", REGISTER);                                                        \
    }                                                                                              \
    static const char *prepare_##symbol(void) {                                                    \
        return HAS_##needs ? NULL : "this CPU has no " #needs;                                     \
    }                                                                                              \
    static int flops_##symbol(void) { return PER_ROUND * (operations); }                           \
    const struct kernel symbol = {label, run_##symbol, prepare_##symbol, flops_##symbol}

#if defined(__x86_64__)

#define REGISTER "xmm0"
#define HAS_SSE2 1
#define BEFORE_SSE2 "xorps %%xmm0, %%xmm0\n"
#define AFTER_SSE2 ""
#define HAS_FMA __builtin_cpu_supports("fma")
#define BEFORE_FMA "vxorps %%xmm0, %%xmm0, %%xmm0\n"
#define AFTER_FMA "\nvzeroupper"
#define HAS_AVX512 __builtin_cpu_supports("avx512f")
#define BEFORE_AVX512 BEFORE_FMA
#define AFTER_AVX512 AFTER_FMA

KERNEL(scalar_add, "scalar double add", SSE2, 1, "addsd %%xmm0, %%xmm0");
KERNEL(vector_multiply, "128-bit double multiply", SSE2, 2, "mulpd %%xmm0, %%xmm0");
KERNEL(vector_fma, "256-bit double FMA", FMA, 8, "vfmadd231pd %%ymm0, %%ymm0, %%ymm0");
KERNEL(widest_double, "512-bit double FMA", AVX512, 16, "vfmadd231pd %%zmm0, %%zmm0, %%zmm0");
KERNEL(scalar_single, "scalar single add", SSE2, 1, "addss %%xmm0, %%xmm0");
KERNEL(vector_single, "128-bit single multiply", SSE2, 4, "mulps %%xmm0, %%xmm0");
KERNEL(fma_single, "256-bit single FMA", FMA, 16, "vfmadd231ps %%ymm0, %%ymm0, %%ymm0");
KERNEL(widest_single, "512-bit single FMA", AVX512, 32, "vfmadd231ps %%zmm0, %%zmm0, %%zmm0");

#else

#define REGISTER "v0"
#define HAS_NEON 1
#define BEFORE_NEON "movi v0.2d, #0\n"
#define AFTER_NEON ""
#define HAS_SVE (getauxval(AT_HWCAP) & HWCAP_SVE)
/* Nothing else uses a predicate register, since this file is not compiled for SVE. */
#define BEFORE_SVE ".arch_extension sve\nptrue p0.b\n" BEFORE_NEON
#define AFTER_SVE ""
#define SVE_BYTES (prctl(PR_SVE_GET_VL, 0, 0, 0, 0) & PR_SVE_VL_LEN_MASK)

KERNEL(scalar_add, "scalar double add", NEON, 1, "fadd d0, d0, d0");
KERNEL(vector_multiply, "128-bit double multiply", NEON, 2, "fmul v0.2d, v0.2d, v0.2d");
KERNEL(vector_fma, "128-bit double FMA", NEON, 4, "fmla v0.2d, v0.2d, v0.2d");
KERNEL(widest_double, "SVE double FMA", SVE, SVE_BYTES / 4, "fmla z0.d, p0/m, z0.d, z0.d");
KERNEL(scalar_single, "scalar single add", NEON, 1, "fadd s0, s0, s0");
KERNEL(vector_single, "128-bit single multiply", NEON, 4, "fmul v0.4s, v0.4s, v0.4s");
KERNEL(fma_single, "128-bit single FMA", NEON, 8, "fmla v0.4s, v0.4s, v0.4s");
KERNEL(widest_single, "SVE single FMA", SVE, SVE_BYTES / 2, "fmla z0.s, p0/m, z0.s, z0.s");

#endif

const struct kernel *const double_precision[] = {&scalar_add, &vector_multiply, &vector_fma,
                                                 &widest_double, NULL};
const struct kernel *const single_precision[] = {&scalar_single, &vector_single, &fma_single,
                                                 &widest_single, NULL};
