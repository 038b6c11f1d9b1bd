/* What profilers, bindings and launchers do with PAPI, and rely on. */
#include "support/check.h"
#include "support/faults.h"
#include "support/named_set.h"
#include "support/places.h"

#include <stdlib.h>

static void init(void) { assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT); }

TEST(bindings_find_components_by_their_short_names) {
    assert_string_equal(info_of_component("perf_event")->short_name, "perf");
    assert_string_equal(info_of_component("perf_event_uncore")->short_name, "peu");
    assert_string_equal(info_of_component("net")->short_name, "net");
}

TEST(a_user_event_is_defined_for_a_pmu_that_the_component_lists) {
    char *const *names = info_of_component("perf_event")->pmu_names;
    size_t count = 0;
    while (names[count]) count++;
    require(count > 0, "perf_event lists no PMU");
    write_file("events.csv",
               "CPU wsm\nEVENT,ALL_FAULTS,NOT_DERIVED,perf::TASK-CLOCK\n\nCPU nhm\nCPU %s\n"
               "PRESET,ALL_FAULTS,DERIVED_ADD,perf::MINOR-FAULTS,perf::MAJOR-FAULTS,NOTE,\"a b\"\n"
               "CPU snb\n",
               names[count - 1]);
    PAPI_shutdown();
    setenv("PAPI_USER_EVENTS_FILE", "events.csv", 1);
    init();
    unsetenv("PAPI_USER_EVENTS_FILE");
    int set = PAPI_NULL;
    assert_ok(PAPI_create_eventset(&set));
    assert_ok(PAPI_add_named_event(set, "ALL_FAULTS"));
    count_faults(set, 1);
    assert_faults(count_faults(set, 1000), 1000);
}

TEST(every_component_takes_a_default_domain) {
    assert_ok(PAPI_disable_component_by_name("io"));
    init();
    for (int index = 0; index < PAPI_num_components(); index++)
        assert_ok(PAPI_set_cmp_domain(PAPI_DOM_ALL, index));
}

TEST(threads_are_listed_at_any_time_and_need_no_id_function) {
    int count = -1;
    assert_ok(PAPI_list_threads(NULL, &count));
    assert_int_equal(count, 0);
    init();
    assert_ok(PAPI_thread_init(NULL));
    assert_ok(PAPI_list_threads(NULL, &count));
    assert_int_equal(count, 1);
    assert_int_equal(PAPI_is_initialized(), PAPI_LOW_LEVEL_INITED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHUT_DOWN_AFTER(bindings_find_components_by_their_short_names),
        SHUT_DOWN_AFTER(a_user_event_is_defined_for_a_pmu_that_the_component_lists),
        SHUT_DOWN_AFTER(every_component_takes_a_default_domain),
        SHUT_DOWN_AFTER(threads_are_listed_at_any_time_and_need_no_id_function)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
