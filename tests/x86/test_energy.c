/* Energy through Linux's RAPL drivers. The package draws 100 W, its cores 50 and its DRAM 10.
 * Users: root ordinary */
#include "x86/counting.h"

#include <unistd.h>

static const char *const package[] = {"rapl:::PACKAGE_ENERGY:PACKAGE0",
                                      "powercap:::ENERGY_UJ:ZONE0",
                                      "perf_event_uncore:::power/energy-pkg/"};

/* The registers step every millisecond. */
static void assert_watts(const char *event, double joules_per_count, double watts) {
    int set = PAPI_NULL;
    long long count;
    assert_ok(PAPI_create_eventset(&set));
    assert_ok(PAPI_start(ADD(set, event)));
    long long began = PAPI_get_real_nsec();
    run_millions(50);
    double seconds = (double)(PAPI_get_real_nsec() - began) * 1e-9;
    assert_ok(PAPI_stop(set, &count));
    assert_near((double)count * joules_per_count / seconds, watts, watts * 0.03, event);
    discard(set);
}

TEST(each_component_measures_the_known_power) {
    assert_watts(package[0], 1e-9, 100);
    assert_watts(package[1], 1e-6, 100);
    assert_watts(package[2], 0x1p-32, 100);
    if (is_amd()) return;
    if (guest_model_is("alderlake*"))
        assert_watts("rapl:::PP0_ENERGY:PACKAGE0", 1e-9, 50);
    else
        assert_watts("rapl:::DRAM_ENERGY:PACKAGE0", 1e-9, 10);
}

static int add_alone(const char *event) {
    int set = PAPI_NULL;
    assert_ok(PAPI_create_eventset(&set));
    return PAPI_add_named_event(set, event);
}

TEST(an_ordinary_user_is_told_which_permission_is_missing) {
    const char *const remedies[] = {"chmod o+r", "chmod o+r", "perf_event_paranoid"};
    for (size_t i = 0; i < COUNT(package); i++) {
        assert_true(add_alone(package[i]) < 0);
        assert_contains(papillon_error_detail(), remedies[i]);
        assert_true(add_alone(strstr(package[i], ":::") + 3) < 0);
        assert_contains(papillon_error_detail(), remedies[i]);
        assert_null(strstr(papillon_error_detail(), "unknown"));
    }
}

TEST(a_cpu_that_the_drivers_do_not_know_has_no_energy) {
    for (size_t i = 0; i < COUNT(package); i++) assert_true(add_alone(package[i]) < 0);
    assert_true(add_alone(package[0]) < 0);
    assert_contains(papillon_error_detail(), "modprobe intel_rapl_msr");
    assert_true(add_alone("PACKAGE_ENERGY:PACKAGE0") < 0);
    assert_contains(papillon_error_detail(), "modprobe intel_rapl_msr");
}

int main(void) {
    struct CMUnitTest tests[] = {IN_GUEST(each_component_measures_the_known_power)};
    if (guest_model_is("graniterapids"))
        tests[0] = (struct CMUnitTest)IN_GUEST(a_cpu_that_the_drivers_do_not_know_has_no_energy);
    else if (geteuid() != 0)
        tests[0] =
            (struct CMUnitTest)IN_GUEST(an_ordinary_user_is_told_which_permission_is_missing);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
