/* What the C tests in the x86 guest share. */
#ifndef TESTS_X86_COUNTING_H
#define TESTS_X86_COUNTING_H

#include "support/perf_sets.h"
#include "support/x86_guest.h"

#include <math.h>
#include <sched.h>

#define assert_near(value, expected, tolerance, what)                                              \
    require(fabs((double)(value) - (double)(expected)) <= (tolerance), "%s is %.3f, not %.3f",     \
            what, (double)(value), (double)(expected))

/* Retires a million instructions for each, in little of the host's time. */
static inline void run_millions(long millions) {
#ifdef __x86_64__
    long rounds = 1000 * millions;
    __asm__ volatile("1: .rept 998; nop; .endr; dec %0; jnz 1b" : "+r"(rounds) : : "cc");
#else
    fail_msg("cannot run %ld million x86 instructions here", millions);
#endif
}

static inline bool is_amd(void) { return guest_model_is("zen*"); }
static inline bool is_hybrid(void) { return guest_model_is("alderlake"); }

/* On the hybrid, CPU 0 is a P-core and CPU 1 an E-core. */
static inline size_t kinds_of_core(void) { return is_hybrid() ? 2 : 1; }

static inline void move_to_cpu(size_t cpu) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
}

/* A setup: each test begins on CPU 0, with the default rates. */
static inline int start_on_first_cpu(void **state) {
    guest_reset_rates();
    move_to_cpu(0);
    return start_library(state);
}
#define IN_GUEST(test) cmocka_unit_test_setup_teardown(test, start_on_first_cpu, end_library)

static inline void count_millions(int set, long millions, long long *values) {
    assert_ok(PAPI_start(set));
    run_millions(millions);
    assert_ok(PAPI_stop(set, values));
}

static inline void discard(int set) {
    assert_ok(PAPI_cleanup_eventset(set));
    assert_ok(PAPI_destroy_eventset(&set));
}

#endif
