/* check_gpu KERNELS: compares the GPU plugins' values with known answers. See docs/gpu.md. */
#include "gpu/kernels.h"

#include <dlfcn.h>
#include <math.h>
#include <papi.h>
#include <papillon.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(call) must((call), #call)

static const struct gpu_kernels *kernels;
static int wrong;

static void must(int result, const char *call) {
    if (result == PAPI_OK) return;
    printf("failed  %s: %s\n", call, papillon_error_detail());
    exit(2);
}

static void expect(const char *what, double value, double truth, double tolerance) {
    bool is_right = fabs(value - truth) <= tolerance * truth;
    printf("%-7s %s: %.10g, for %.10g\n", is_right ? "ok" : "WRONG", what, value, truth);
    wrong += !is_right;
}

static double real_of(long long bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

#define start(...) start_names((const char *[]){__VA_ARGS__, NULL})
static int start_names(const char *const *names) {
    int set = PAPI_NULL;
    MUST(PAPI_create_eventset(&set));
    for (; *names; names++) MUST(PAPI_add_named_event(set, *names));
    MUST(PAPI_start(set));
    return set;
}

static void finish(int set, long long *values) {
    MUST(PAPI_stop(set, values));
    MUST(PAPI_cleanup_eventset(set));
}

static void check_bytes(void) {
    long long values[2];
    int set = start("cuda:::dram__bytes_read:stat=sum:device=0", "cuda:::dram__bytes_write.sum");
    kernels->copy();
    finish(set, values);
    expect("bytes read", (double)values[0], COPY_BYTES, 0.05);
    expect("bytes written", (double)values[1], COPY_BYTES, 0.05);
}

static void check_sums(void) {
    long long values[2];
    int set = start("cuda:::smsp__sass_thread_inst_executed_op_ffma_pred_on:stat=sum:device=0",
                    "PAPI_CUDA_FP32_FMA");
    kernels->multiply_add();
    MUST(PAPI_read(set, values));
    expect("FMAs of one launch", (double)values[0], FMAS, 0);
    expect("the same by the preset", (double)values[1], FMAS, 0);
    MUST(PAPI_read(set, values));
    expect("a second read", (double)values[0], FMAS, 0);
    kernels->multiply_add();
    MUST(PAPI_accum(set, values));
    expect("an accum of two launches to one", (double)values[0], 3 * FMAS, 0);
    kernels->multiply_add();
    MUST(PAPI_reset(set));
    kernels->multiply_add();
    MUST(PAPI_stop(set, values));
    expect("one launch after a reset", (double)values[0], FMAS, 0);
    kernels->multiply_add();
    MUST(PAPI_start(set));
    kernels->multiply_add();
    finish(set, values);
    expect("one launch after a restart", (double)values[0], FMAS, 0);
}

/* The truth is CUPTI's own value for one range around both launches. */
static void check_across_reads(const char *name, double tolerance) {
    long long whole, in_parts;
    int set = start(name);
    kernels->multiply_add();
    kernels->multiply_add_sparsely();
    MUST(PAPI_read(set, &whole));
    MUST(PAPI_reset(set));
    kernels->multiply_add();
    MUST(PAPI_read(set, &in_parts));
    MUST(PAPI_read(set, &in_parts));
    kernels->multiply_add_sparsely();
    finish(set, &in_parts);
    expect(name, real_of(in_parts), real_of(whole), tolerance);
}

static void work_for(double seconds) {
    long long end = PAPI_get_real_usec() + (long long)(seconds * 1e6);
    for (; PAPI_get_real_usec() < end; kernels->wait())
        for (int i = 0; i < 100; i++) kernels->multiply_add();
}

/* NVML is asked for the GPU by CUDA's UUID, since their numbers may differ. */
static void check_nvml(void) {
    int code;
    const char *uuid;
    MUST(PAPI_event_name_to_code("cuda:::dram__bytes_read:device=0", &code));
    papillon_event_scope(code, &uuid);
    char energy[PAPI_MAX_STR_LEN], power[PAPI_MAX_STR_LEN], busy[PAPI_MAX_STR_LEN];
    snprintf(energy, sizeof energy, "nvml:::energy:device=%s", uuid);
    snprintf(power, sizeof power, "nvml:::power:device=%s", uuid);
    snprintf(busy, sizeof busy, "nvml:::gpm_sm_utilization:device=%s", uuid);
    bool has_gpm = PAPI_query_named_event(busy) == PAPI_OK;
    if (!has_gpm) printf("skipped %s\n", papillon_error_detail());
    long long values[3];
    work_for(2);
    int set = start(energy, power, has_gpm ? busy : NULL);
    long long began = PAPI_get_real_usec();
    work_for(3);
    finish(set, values);
    expect("energy over time, in mW",
           (double)values[0] * 1e6 / (double)(PAPI_get_real_usec() - began), (double)values[1],
           0.2);
    if (has_gpm) expect("busy multiprocessors, in %", real_of(values[2]), 100, 0.4);
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    void *library = argc > 1 ? dlopen(argv[1], RTLD_LAZY) : NULL;
    kernels = library ? dlsym(library, "gpu_kernels") : NULL;
    const char *obstacle = kernels ? kernels->prepare() : "name the library of kernels";
    if (obstacle) {
        printf("failed  to use GPU 0: %s\n", obstacle);
        return 2;
    }
    int version = PAPI_library_init(PAPI_VER_CURRENT);
    MUST(version < 0 ? version : PAPI_OK);
    check_bytes();
    check_sums();
    check_across_reads("cuda:::smsp__thread_inst_executed_per_inst_executed.ratio", 0.01);
    check_across_reads("cuda:::sm__inst_executed.max:fp64", 0.1);
    check_across_reads("cuda:::sm__inst_executed.min:fp64", 0.1);
    /* As where the plugin is not built. */
    const PAPI_component_info_t *nvml = PAPI_get_component_info(PAPI_get_component_index("nvml"));
    if (nvml && !nvml->disabled)
        check_nvml();
    else
        printf("skipped nvml: %s\n", nvml ? nvml->disabled_reason : papillon_error_detail());
    printf("%d wrong\n", wrong);
    return wrong > 0;
}
