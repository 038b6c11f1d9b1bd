#include "support/check.h"
#include "support/fake_machine.h"
#include "support/named_set.h"
#include "support/places.h"

#include <stdio.h>
#include <stdlib.h>

static void init(void) { assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT); }

TEST(classes_start_around_the_threads_and_indices_follow_the_manifest) {
    use_fake_components(
        "name: late1, init_class: after_threads", "name: early1, init_class: before_threads",
        "name: late2, init_class: after_threads", "name: early2, init_class: before_threads");
    for (int round = 0; round < 2; round++) {
        *fake->journal = '\0';
        init();
        assert_string_equal(fake->journal, "early1 early2 late1+ late2+ ");
        assert_int_equal(PAPI_get_component_index("perf_event"), 0);
        assert_int_equal(PAPI_get_component_index("early1"), PAPI_get_component_index("late1") + 1);
        PAPI_shutdown();
        assert_contains(fake->journal, "~early2 ~late2 ~early1 ~late1 ");
    }
}

TEST(listing_and_disabling_before_init_load_no_code) {
    use_fake_components("name: unwanted", "name: wanted");
    int index = PAPI_get_component_index("UNWANTED");
    assert_int_equal(index, PAPI_num_components() - 2);
    const PAPI_component_info_t *info = PAPI_get_component_info(index);
    const PAPI_component_info_t *wanted = PAPI_get_component_info(index + 1);
    assert_string_equal(info->name, "unwanted");
    assert_false(info->disabled);
    assert_ok(PAPI_disable_component_by_name("unwanted"));
    assert_string_equal(fake->journal, "");

    init();
    assert_null(strstr(fake->journal, "unwanted"));
    assert_contains(info->disabled_reason, "PAPI_disable_component");
    assert_int_equal(wanted->num_native_events, FAKE_COUNTERS + 7);
    assert_fails(PAPI_query_named_event("unwanted:::C0"), PAPI_ECMP_DISABLED, "disabled by");
    assert_fails(PAPI_disable_component(index + 1), PAPI_ENOINIT, "before PAPI_library_init");
}

TEST(a_lazy_plugin_starts_at_its_first_use_and_looks_like_an_eager_one) {
    use_fake_components("name: eager", "name: idle, lazy: yes", "name: later, lazy: yes");
    init();
    assert_ok(PAPI_query_named_event("perf::PAGE-FAULTS"));
    assert_string_equal(papillon_component_name(PAPI_num_components() - 1), "later");
    assert_null(strstr(fake->journal, "later"));
    assert_ok(PAPI_query_named_event("later:::C0"));
    assert_contains(fake->journal, "later");
    assert_null(strstr(fake->journal, "idle"));
    assert_false(info_of_component("idle")->disabled);
    assert_int_equal(info_of_component("idle")->num_native_events,
                     info_of_component("eager")->num_native_events);
}

TEST(a_plugin_is_surveyed_once_and_only_at_need) {
    start_fake("");
    assert_ok(PAPI_start(set_of("C0")));
    assert_int_equal(fake->surveys, 0);
    assert_int_equal(PAPI_num_cmp_hwctrs(PAPI_get_component_index("fake")), 4);
    assert_int_equal(info_of_component("fake")->num_cntrs, 4);
    assert_int_equal(fake->surveys, 1);
}

TEST(a_bad_plugin_stays_listed_with_its_reason_and_the_others_work) {
    char wrong_abi[PATH_MAX + 32], no_plugin[PATH_MAX + 32];
    snprintf(wrong_abi, sizeof wrong_abi, "name: future, library: %s",
             build_path("obj/tests/plugins/future_abi.so"));
    snprintf(no_plugin, sizeof no_plugin, "name: other, library: %s",
             build_path("obj/tests/preload/fake_perf.so"));
    write_file("text.so", "no code");
    use_fake_components("name: absent, library: absent.so", "name: text, library: text.so",
                        wrong_abi, no_plugin, "name: broken, options: {broken: yes}", "name: good");
    const char *reasons[][2] = {{"absent", "absent.so"},
                                {"text", "cannot load"},
                                {"future", "ABI 2"},
                                {"other", "is no plugin"},
                                {"broken", "plug it in"}};
    for (size_t i = 0; i < COUNT(reasons); i++) {
        assert_true(info_of_component(reasons[i][0])->disabled);
        assert_contains(info_of_component(reasons[i][0])->disabled_reason, reasons[i][1]);
    }
    assert_fails(PAPI_query_named_event("broken:::C0"), PAPI_ECMP_DISABLED, "plug it in");
    assert_fails(PAPI_query_named_event("NO_SUCH_THING"), PAPI_ENOEVNT, "plug it in");
    assert_ok(PAPI_query_named_event("good:::C0"));
    char text[256];
    assert_ok(papillon_diagnose(PAPI_get_component_index("broken"), text, sizeof text));
    assert_contains(text, "plug it in");
}

TEST(init_takes_any_seventh_version_and_explains_a_failure) {
    use_fake_components("name: fake, enabeld: no");
    assert_fails(PAPI_library_init(PAPI_VER_CURRENT), PAPI_EINVAL, "fake.yaml:2");
    assert_int_equal(PAPI_is_initialized(), PAPI_NOT_INITED);
    assert_non_null(PAPI_strerror(PAPI_EINVAL));

    use_fake_components("name: fake");
    assert_fails(PAPI_library_init(PAPI_VERSION_NUMBER(6, 0, 0, 0)), PAPI_EINVAL, "PAPI 6.0");
    for (int minor = 0; minor < 4; minor++)
        assert_returns(PAPI_library_init(PAPI_VERSION_NUMBER(7, minor, 0, 0)),
                       PAPI_VERSION_NUMBER(7, minor, 0, 0));
    assert_int_equal(PAPI_is_initialized(), PAPI_LOW_LEVEL_INITED);
}

TEST(the_environment_disables_a_component) {
    use_fake_components("name: fake");
    setenv("PAPI_DISABLE_COMPONENTS", "perf_event", 1);
    assert_true(info_of_component("perf_event")->disabled);
    unsetenv("PAPI_DISABLE_COMPONENTS");
    assert_fails(PAPI_query_event(PAPI_TOT_INS), PAPI_ECMP_DISABLED, "PAPI_DISABLE_COMPONENTS");
    assert_fails(PAPI_query_named_event("perf::PAGE-FAULTS"), PAPI_ENOEVNT,
                 "perf_event component is disabled by PAPI_DISABLE_COMPONENTS");
}

TEST(options_reach_the_plugin_and_a_refused_one_changes_nothing) {
    start_fake("");
    int index = PAPI_get_component_index("fake"), set = set_of("C0"), flags;
    assert_int_equal(fake->last_request.domain, PAPI_DOM_USER);
    PAPI_option_t all = {.domain = {0, set, PAPI_DOM_ALL}}, got = {.domain = {0, set, 0}};
    fake->open_failure = PAPI_EPERM;
    assert_returns(PAPI_set_opt(PAPI_DOMAIN, &all), PAPI_EPERM);
    assert_ok(PAPI_get_opt(PAPI_DOMAIN, &got));
    assert_int_equal(got.domain.domain, PAPI_DOM_USER);
    assert_ok(PAPI_set_opt(PAPI_DOMAIN, &all));
    assert_int_equal(fake->last_request.domain, PAPI_DOM_USER | PAPI_DOM_KERNEL);

    assert_ok(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}));
    assert_ok(PAPI_set_multiplex(set));
    assert_ok(PAPI_attach(set, 1));
    assert_int_equal(fake->last_request.flags, PAPI_SET_INHERIT | PAPI_SET_MULTIPLEX);
    assert_int_equal(fake->last_request.thread, 1);
    assert_ok(PAPI_state(set, &flags));
    assert_int_equal(flags, PAPI_STOPPED | PAPI_MULTIPLEXING | PAPI_ATTACHED);
    assert_ok(PAPI_detach(set));
    assert_fails(PAPI_attach(set, INT_MAX), PAPI_EINVAL, "no process");
    assert_fails(PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){.cpu = {set, 1 << 20}}),
                 PAPI_EINVAL, "no CPU");
    assert_ok(PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){.cpu = {set, 0}}));
    assert_true(fake->last_request.flags & PAPI_SET_SYSTEM && fake->last_request.cpu == 0);

    assert_fails(PAPI_set_cmp_domain(PAPI_DOM_SUPERVISOR, index), PAPI_EINVAL, "domain");
    assert_fails(PAPI_set_cmp_granularity(PAPI_GRN_PROC, index), PAPI_EINVAL, "PAPI_INHERIT");
    assert_ok(PAPI_set_cmp_domain(PAPI_DOM_KERNEL, index));
    assert_ok(PAPI_set_cmp_granularity(PAPI_GRN_SYS_CPU, index));
    assert_int_equal(PAPI_get_cmp_opt(PAPI_DEFDOM, NULL, index), PAPI_DOM_KERNEL);
    set_of("C0");
    assert_int_equal(fake->last_request.domain, PAPI_DOM_KERNEL);
    assert_true(fake->last_request.flags == PAPI_SET_SYSTEM && fake->last_request.cpu == -1);
    assert_fails(PAPI_set_multiplex(set_of(NULL)), PAPI_ENOCMP, "PAPI_assign_eventset_component");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classes_start_around_the_threads_and_indices_follow_the_manifest),
        cmocka_unit_test(listing_and_disabling_before_init_load_no_code),
        cmocka_unit_test(a_lazy_plugin_starts_at_its_first_use_and_looks_like_an_eager_one),
        cmocka_unit_test(a_plugin_is_surveyed_once_and_only_at_need),
        cmocka_unit_test(a_bad_plugin_stays_listed_with_its_reason_and_the_others_work),
        cmocka_unit_test(init_takes_any_seventh_version_and_explains_a_failure),
        cmocka_unit_test(the_environment_disables_a_component),
        cmocka_unit_test(options_reach_the_plugin_and_a_refused_one_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, shut_library_down);
}
