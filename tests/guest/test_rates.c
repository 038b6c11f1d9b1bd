/* The simplified calls on a PMU. The emulator retires one instruction in each cycle. */
#include "support/check.h"
#include "support/workload.h"

enum { ROUNDS = 500000, INSTRUCTIONS = 2 * ROUNDS, OWN_COST = 600 };

TEST(epc_does_without_reference_cycles) {
    float real, cpu, epc;
    long long reference = -1, core, events;
    for (int call = 0; call < 2; call++) {
        run_instruction_loop(ROUNDS);
        assert_ok(PAPI_epc(0, &real, &cpu, &reference, &core, &events, &epc));
    }
    assert_in_range(events, INSTRUCTIONS, INSTRUCTIONS + OWN_COST);
    assert_float_equal(epc, 1, 0.001);
    assert_int_equal(reference, 0);
    assert_true(cpu >= INSTRUCTIONS * 1e-9 && real >= INSTRUCTIONS * 1e-9);
    assert_ok(PAPI_rate_stop());
}

TEST(the_calls_of_papi_5_count_a_loop) {
    long long instructions;
    assert_true(PAPI_num_counters() >= 6);
    assert_ok(PAPI_start_counters((int[]){PAPI_TOT_INS}, 1));
    run_instruction_loop(ROUNDS);
    assert_ok(PAPI_stop_counters(&instructions, 1));
    assert_in_range(instructions, INSTRUCTIONS, INSTRUCTIONS + OWN_COST);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(epc_does_without_reference_cycles),
        cmocka_unit_test(the_calls_of_papi_5_count_a_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
