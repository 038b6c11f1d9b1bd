/* The guest is a Cortex-A57 that retires one instruction in each nanosecond. */
#include "support/check.h"

TEST(the_real_timer_takes_at_most_100_instructions) {
    enum { CALLS = 1000 };
    long long began = PAPI_get_real_nsec(), ended = began;
    for (int i = 0; i < CALLS; i++) ended = PAPI_get_real_nsec();
    assert_in_range((ended - began) / CALLS, 1, 100);
}

TEST(the_cpu_is_identified_and_its_clock_measured) {
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    require(hardware, "%s", papillon_error_detail());
    assert_int_equal(hardware->vendor, PAPI_VENDOR_ARM_ARM);
    assert_string_equal(hardware->model_string, "ARM Cortex A57");
    assert_true(hardware->virtualized);
    assert_in_range(hardware->cpu_max_mhz, 980, 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_real_timer_takes_at_most_100_instructions),
        cmocka_unit_test(the_cpu_is_identified_and_its_clock_measured)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
