/* A CPU with two kinds of core: CPU 0 is a P-core, and CPU 1 an E-core.
 * Models: alderlake */
#include "support/perf_sets.h"
#include "support/workload.h"
#include "support/x86_guest.h"

#include <sched.h>
#include <stdio.h>

enum { P_CORE, E_CORE, ROUNDS = 1000000 };

static long long values[16];

static void run_on(size_t cpu, long rounds) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    run_instruction_loop(rounds);
}

#define assert_about(value, expected) assert_in_range(value, 0.95 * (expected), 1.05 * (expected))

TEST(architectural_events_count_on_both_kinds) {
    int set =
        SET_OF("INSTRUCTION_RETIRED", "ix86arch::UNHALTED_CORE_CYCLES", "cpu_atom/event=0xc0/");
    run_on(P_CORE, 1);
    assert_ok(PAPI_start(set));
    run_on(P_CORE, ROUNDS);
    run_on(E_CORE, 2L * ROUNDS);
    assert_ok(PAPI_stop(set, values));
    assert_about(values[0], 6 * ROUNDS);
    assert_about(values[1], 12 * ROUNDS);
    assert_about(values[2], 4 * ROUNDS);
}

TEST(an_event_of_one_kind_is_scaled_to_the_time_on_that_kind) {
    int set = empty_set();
    assert_ok(PAPI_set_multiplex(set));
    for (int i = 0; i < 10; i++) {
        char name[64];
        sprintf(name, "cpu_atom/event=0xc4,umask=%d/", i);
        guest_set_rate(EVERY_CPU, 0xc4 + 0x100 * (uint64_t)i, 1);
        ADD(set, name);
    }
    assert_ok(PAPI_start(set));
    run_on(P_CORE, 20L * ROUNDS);
    run_on(E_CORE, 40L * ROUNDS);
    assert_ok(PAPI_stop(set, values));
    for (int i = 0; i < 10; i++) assert_about(values[i], 80 * ROUNDS);
}

TEST(a_sum_over_the_kinds_counts_on_one_cpu) {
    int set = empty_set();
    guest_set_rate(EVERY_CPU, 0xc4, 0.5);
    assert_ok(PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){.cpu = {set, P_CORE}}));
    assert_ok(PAPI_start(ADD(set, "PAPI_BR_INS")));
    run_on(P_CORE, ROUNDS);
    run_on(E_CORE, ROUNDS);
    assert_ok(PAPI_stop(set, values));
    assert_about(values[0], ROUNDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PLAIN(architectural_events_count_on_both_kinds),
        PLAIN(an_event_of_one_kind_is_scaled_to_the_time_on_that_kind),
        PLAIN(a_sum_over_the_kinds_counts_on_one_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
