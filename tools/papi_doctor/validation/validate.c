/* What each kernel must count. The ranges hold for any CPU that has the event. */
#include "papi_doctor/validation/validate.h"

#include "papi_doctor/validation/checks.h"
#include "papi_doctor/validation/report.h"

#include <papillon.h>
#include <stdio.h>
#include <string.h>

static void check_count(const struct kernel *kernel, const char *event, double count) {
    check_range(kernel, event, count * 0.98, count * 1.02);
}

static void check_absent(const struct kernel *kernel, const char *event) {
    check_range(kernel, event, -0.01, 0.01);
}

static void check_instructions(void) {
    check_range(&empty_loop, "PAPI_TOT_INS", 2, 2.002);
    check_range(&dependent_chain, "PAPI_TOT_INS", 18, 18.018);
    check_range(&dependent_chain, "PAPI_TOT_CYC", 15.9, 40);
    check_count(&loads_and_stores, "PAPI_LD_INS", 4);
    check_count(&loads_and_stores, "PAPI_SR_INS", 2);
    check_count(&loads_and_stores, "PAPI_LST_INS", 6);
}

static void check_branches(void) {
    check_count(&fixed_branches, "PAPI_BR_INS", 6);
    check_count(&fixed_branches, "PAPI_BR_UCN", 2);
    check_count(&fixed_branches, "PAPI_BR_CN", 4);
    check_count(&fixed_branches, "PAPI_BR_TKN", 3);
    check_count(&fixed_branches, "PAPI_BR_NTK", 1);
    check_absent(&fixed_branches, "PAPI_BR_MSP");
    check_range(&random_branch, "PAPI_BR_MSP", 0.45, 0.7);
}

static void check_precision(const struct kernel *const *kernels, const char *event) {
    for (; *kernels; kernels++) {
        check_count(*kernels, "PAPI_FP_OPS", 1);
        check_count(*kernels, event, 1);
    }
}

/* These kernels' amounts are operations, of which an instruction does one for each lane. */
static void check_arithmetic(void) {
    check_precision(double_precision, "PAPI_DP_OPS");
    check_precision(single_precision, "PAPI_SP_OPS");
    check_absent(&vector_multiply, "PAPI_SP_OPS");
    check_count(&scalar_add, "PAPI_FP_INS", 1);
    check_count(&scalar_add, "PAPI_FAD_INS", 1);
    check_count(&vector_multiply, "PAPI_FML_INS", 1.0 / 2);
    check_count(&vector_multiply, "PAPI_VEC_INS", 1.0 / 2);
    check_count(&vector_multiply, "PAPI_VEC_DP", 1.0 / 2);
    check_count(&vector_fma, "PAPI_FMA_INS", 4.0 / vector_fma.amount());
}

/* A page walk and a prefetch of the neighbouring line can each add misses to a read's own. */
static void check_caches(void) {
    static const char *const misses[] = {"PAPI_L1_DCM", "PAPI_L1_LDM", "PAPI_L2_DCM", "PAPI_L2_TCM",
                                         "PAPI_L3_TCM", "PAPI_L3_DCM", "PAPI_L3_LDM"};
    check_count(&loads_and_stores, "PAPI_L1_DCR", 4);
    for (size_t at = 0; at < sizeof misses / sizeof *misses; at++) {
        check_absent(&loads_and_stores, misses[at]);
        check_range(&random_reads, misses[at], 0.7, 4);
    }
    check_absent(&loads_and_stores, "PAPI_TLB_DM");
    check_range(&random_reads, "PAPI_TLB_DM", 0.4, 1.5);
}

static void check_topdown(void) {
    check_range(&random_reads, "topdown:::TOPDOWN_BE_BOUND_PERC", 70, 100);
    check_range(&random_reads, "topdown:::TOPDOWN_RETIRING_PERC", 0, 10);
    check_range(&loads_and_stores, "topdown:::TOPDOWN_RETIRING_PERC", 25, 100);
    check_range(&loads_and_stores, "topdown:::TOPDOWN_BAD_SPEC_PERC", 0, 5);
    check_range(&random_branch, "topdown:::TOPDOWN_BAD_SPEC_PERC", 15, 100);
}

/* These count the whole machine's traffic. */
static void check_memory_traffic(void) {
    check_range(&sequential_reads, "perf_event_uncore:::MEM_READ_BYTES", 0.7, 1.5);
    check_range(&sequential_writes, "perf_event_uncore:::MEM_WRITE_BYTES", 0.7, 1.5);
}

int validate(bool judges_emulators) {
    judges_all = judges_emulators;
    report_begin();
    check_instructions();
    check_user_reads();
    check_branches();
    check_arithmetic();
    check_caches();
    check_topdown();
    check_memory_traffic();
    PAPI_shutdown();
    return report_end();
}
