#include "support/check.h"
#include "support/fake_machine.h"
#include "support/named_set.h"
#include "support/places.h"

#include <stdio.h>
#include <stdlib.h>

static void start_with_file(const char *variable, const char *text) {
    write_file("events.csv", "%s", text);
    setenv(variable, "events.csv", 1);
    start_fake("");
    unsetenv(variable);
}

TEST(names_and_codes_go_both_ways_in_any_letter_case) {
    start_fake("");
    int code = code_of("fake:::masked:a");
    char name[PAPI_MAX_STR_LEN];
    assert_int_equal(code, code_of("MASKED:A"));
    assert_ok(PAPI_event_code_to_name(code, name));
    assert_string_equal(name, "MASKED:A");
    assert_int_equal(PAPI_get_event_component(code), PAPI_get_component_index("fake"));
    assert_int_equal(code_of("papi_tot_ins"), PAPI_TOT_INS);

    start_fake("");
    code_of("MASKED:A");
    assert_fails(PAPI_event_code_to_name(code, name), PAPI_ENOEVNT, "until PAPI_shutdown");
}

TEST(only_the_cpus_component_goes_without_a_prefix) {
    use_fake_components("name: extra");
    assert_string_equal(info_of_event("c7")->symbol, "extra:::C7");
    assert_string_equal(info_of_event("perf_event:::perf::PAGE-FAULTS")->symbol,
                        "perf::PAGE-FAULTS");
}

TEST(a_typo_gets_the_nearest_names) {
    start_fake("");
    const char *cases[][2] = {{"DIFERENCE", "did you mean DIFFERENCE?"},
                              {"fake:::MASKED:C", "MASKED:A or MASKED:B?"},
                              {"TOT_INS", "did you mean PAPI_TOT_INS?"},
                              {"PAPI_TOT_CYCL", "did you mean PAPI_TOT_CYC?"},
                              {"faek:::C0", "no component called \"faek\""},
                              {"nothing like it", "papi_native_avail"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(PAPI_query_named_event(cases[i][0]), PAPI_ENOEVNT, cases[i][1]);
}

TEST(enumeration_visits_each_event_and_each_mask_once) {
    start_fake("");
    int code = PAPI_NATIVE_MASK, component = PAPI_get_component_index("fake"), events = 0,
        masks = 0;
    for (int way = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, way, component) == PAPI_OK;
         way = PAPI_ENUM_EVENTS, events++)
        for (int mask = code; PAPI_enum_event(&mask, PAPI_NTV_ENUM_UMASKS) == PAPI_OK;) masks++;
    assert_int_equal(events, FAKE_COUNTERS + 7);
    assert_int_equal(masks, 2);
    assert_string_equal(info_of_event("MASKED:B")->long_descr, "Two halves, masks:Second half");
}

TEST(info_gives_units_kinds_and_formulas) {
    start_fake("");
    assert_string_equal(info_of_event("LEVEL")->units, "K");
    assert_int_equal(info_of_event("LEVEL")->value_type, PAPI_VALUETYPE_ABSOLUTE);
    assert_int_equal(info_of_event("PERCENT")->data_type, PAPI_DATATYPE_FP64);
    assert_string_equal(info_of_event("SUM")->postfix, "N0|N1|+|");
    assert_string_equal(info_of_event("MASKED")->units, "0.5 MiB");
    double scale;
    const char *unit;
    assert_ok(papillon_event_scale(code_of("MASKED"), &scale, &unit));
    assert_true(scale == 0.5);
    assert_string_equal(unit, "MiB");
}

TEST(enumerated_presets_fit_the_arrays_of_a_program_built_for_papi_7_2) {
    enum { END_IN_7_2 = 108 };
    start_with_file("PAPI_CSV_EVENT_FILE", "CPU,fake9000\nPRESET,PAPI_HP_OPS,NOT_DERIVED,C1\n");
    assert_ok(PAPI_query_named_event("PAPI_HP_OPS"));
    for (int modifier = PAPI_ENUM_EVENTS; modifier <= PAPI_PRESET_ENUM_CPU_AVAIL; modifier++) {
        if (modifier == PAPI_ENUM_FIRST) continue;
        int code = PAPI_PRESET_MASK, count = 1;
        for (; PAPI_enum_event(&code, modifier) == PAPI_OK; count++)
            assert_in_range(code & PAPI_PRESET_AND_MASK, 1, END_IN_7_2 - 1);
        if (modifier == PAPI_ENUM_EVENTS) assert_int_equal(count, END_IN_7_2);
    }
    int later = PAPI_HP_OPS;
    assert_ok(PAPI_enum_event(&later, PAPI_ENUM_EVENTS));
    assert_int_equal(later, PAPI_VEC_HP);
    assert_returns(PAPI_enum_event(&later, PAPI_ENUM_EVENTS), PAPI_ENOEVNT);
}

TEST(a_preset_takes_its_first_definition_that_resolves_and_is_listed_only_if_it_opens) {
    start_with_file("PAPI_CSV_EVENT_FILE", "CPU,other\nPRESET,PAPI_L1_DCM,NOT_DERIVED,C9\n"
                                           "CPU,fake9000\n"
                                           "PRESET,PAPI_TOT_INS,NOT_DERIVED,ABSENT\n"
                                           "PRESET,PAPI_TOT_INS,NOT_DERIVED,C1\n"
                                           "PRESET,PAPI_BR_PRC,DERIVED_SUB,PAPI_TOT_INS,C0\n"
                                           "PRESET,PAPI_L2_DCM,DERIVED_ADD,C0,C1,C2\n"
                                           "PRESET,PAPI_TOT_CYC,NOT_DERIVED,ABSENT\n");
    fake->counter_limit = 2;
    int code = PAPI_PRESET_MASK;
    assert_ok(PAPI_enum_event(&code, PAPI_PRESET_ENUM_AVAIL));
    assert_int_equal(code, PAPI_BR_PRC);
    assert_ok(PAPI_enum_event(&code, PAPI_PRESET_ENUM_AVAIL));
    assert_int_equal(code, PAPI_TOT_INS);
    assert_returns(PAPI_enum_event(&code, PAPI_PRESET_ENUM_AVAIL), PAPI_ENOEVNT);
    assert_fails(PAPI_query_event(PAPI_L1_DCM), PAPI_ENOEVNT, "no definition for this CPU");
    assert_fails(PAPI_query_event(PAPI_TOT_CYC), PAPI_ENOEVNT, "events.csv:8): it needs ABSENT");
    assert_int_equal(info_of_event("PAPI_L2_DCM")->count, 0);
    assert_string_equal(info_of_event("PAPI_BR_PRC")->derived, "DERIVED_SUB");
    assert_string_equal(info_of_event("PAPI_TOT_INS")->derived, "NOT_DERIVED");
    assert_string_equal(info_of_event("PAPI_TOT_INS")->name[0], "C1");

    int set = set_of("PAPI_TOT_INS", "PAPI_BR_PRC", "C0");
    assert_ok(PAPI_start(set));
    fake->totals[0] += 30, fake->totals[1] += 100;
    assert_reads(set, 100, 70, 30);
}

TEST(user_events_nest_and_their_mistakes_name_the_line) {
    start_with_file("PAPI_USER_EVENTS_FILE", "EVENT,TWICE,DERIVED_INFIX,N0*2,SUM\n"
                                             "EVENT,MORE,DERIVED_ADD,TWICE,C2\n"
                                             "EVENT,HEAT,NOT_DERIVED,LEVEL\n"
                                             "EVENT,LOOP,DERIVED_ADD,C0,POOL\n"
                                             "EVENT,POOL,NOT_DERIVED,LOOP\n"
                                             "EVENT,TYPO,NOT_DERIVED,LEVLE\n");
    int set = set_of("MORE", "HEAT"), code = PAPI_UE_MASK;
    assert_ok(PAPI_start(set));
    fake->totals[0] += 1, fake->totals[1] += 10, fake->totals[2] += 100, fake->level = 300;
    assert_reads(set, 122, 300);
    assert_string_equal(info_of_event("HEAT")->units, "K");
    assert_fails(PAPI_query_named_event("LOOP"), PAPI_EINVAL, "computed from itself");
    assert_fails(PAPI_query_named_event("TYPO"), PAPI_ENOEVNT, "events.csv:6): unknown event");
    assert_ok(PAPI_enum_event(&code, PAPI_ENUM_FIRST));
    assert_int_equal(code, code_of("twice"));

    write_file("more.csv", "EVENT,FINE,NOT_DERIVED,C0\nEVENT,MINE,ADD,C0\n");
    PAPI_option_t file = {.events_file = "more.csv"};
    assert_fails(PAPI_set_opt(PAPI_USER_EVENTS_FILE, &file), PAPI_EINVAL, "more.csv:2");
    assert_returns(PAPI_query_named_event("FINE"), PAPI_ENOEVNT);
    write_file("more.csv", "CPU,other\nEVENT,FINE,NOT_DERIVED,C0\n");
    assert_ok(PAPI_set_opt(PAPI_USER_EVENTS_FILE, &file));
    assert_fails(PAPI_query_named_event("FINE"), PAPI_ENOEVNT, "No CPU line of more.csv matches");
}

TEST(missing_presets_fail_init_and_missing_user_events_do_not) {
    use_fake_components("name: fake");
    setenv("PAPI_CSV_EVENT_FILE", "absent.csv", 1);
    int result = PAPI_library_init(PAPI_VER_CURRENT);
    unsetenv("PAPI_CSV_EVENT_FILE");
    assert_true(result < 0);
    assert_contains(papillon_error_detail(), "PAPI_CSV_EVENT_FILE");
    setenv("PAPI_USER_EVENTS_FILE", "absent.csv", 1);
    result = PAPI_library_init(PAPI_VER_CURRENT);
    unsetenv("PAPI_USER_EVENTS_FILE");
    assert_int_equal(result, PAPI_VER_CURRENT);
    assert_fails(PAPI_query_named_event("MINE"), PAPI_ENOEVNT, "absent.csv: No such file");
}

TEST(a_mistake_in_the_users_file_costs_only_what_it_puts_in_doubt) {
    start_with_file("PAPI_USER_EVENTS_FILE", "CPU fake9000\n"
                                             "EVENT,BROKEN,DERIVED_INFIX,N0+,C0\n"
                                             "EVNET,TYPO,NOT_DERIVED,C0\n"
                                             "PRESET,SOUND,NOT_DERIVED,C0\n"
                                             "CUP other\n"
                                             "EVENT,FOREIGN,NOT_DERIVED,C0\n"
                                             "CPU generic\n"
                                             "EVENT,LATER,NOT_DERIVED,C0\n");
    assert_ok(PAPI_query_named_event("SOUND"));
    assert_ok(PAPI_query_named_event("LATER"));
    assert_fails(PAPI_query_named_event("TYPO"), PAPI_ENOEVNT, "mistake: events.csv:3: ");
    assert_returns(PAPI_query_named_event("BROKEN"), PAPI_ENOEVNT);
    assert_returns(PAPI_query_named_event("FOREIGN"), PAPI_ENOEVNT);
}

TEST(a_mistake_in_the_file_of_presets_costs_only_its_line) {
    start_with_file("PAPI_CSV_EVENT_FILE", "CPU,fake9000\n"
                                           "PRESET,PAPI_TOT_CYC,DERIVED_INFIX,N0+,C0\n"
                                           "PRESET,PAPI_TOT_INS,NOT_DERIVED,C1\n");
    assert_ok(PAPI_query_event(PAPI_TOT_INS));
    assert_fails(PAPI_query_event(PAPI_TOT_CYC), PAPI_ENOEVNT,
                 "PAPI_CSV_EVENT_FILE has a mistake: events.csv:2: ");
}

TEST(deep_or_wide_nesting_is_refused) {
    char text[8192] = "EVENT,D0,NOT_DERIVED,C0\nEVENT,W0,NOT_DERIVED,C0\n";
    for (int i = 1; i <= 40; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "EVENT,D%d,NOT_DERIVED,D%d\nEVENT,W%d,DERIVED_ADD,W%d,W%d\n", i, i - 1, i, i - 1,
                 i - 1);
    start_with_file("PAPI_USER_EVENTS_FILE", text);
    assert_returns(PAPI_query_named_event("D40"), PAPI_EINVAL);
    assert_ok(PAPI_query_named_event("D15"));
    assert_ok(PAPI_query_named_event("W8"));
    assert_fails(PAPI_query_named_event("W9"), PAPI_EINVAL, "256 terms");
}

TEST(a_long_name_comes_back_whole_or_not_at_all) {
    char long_name[201] = "", text[256], name[PAPI_MAX_STR_LEN] = "untouched";
    memset(long_name, 'X', 200);
    snprintf(text, sizeof text, "EVENT,%s,NOT_DERIVED,C0\n", long_name);
    start_with_file("PAPI_USER_EVENTS_FILE", text);
    assert_fails(PAPI_event_code_to_name(code_of(long_name), name), PAPI_EBUF, "200 bytes");
    assert_string_equal(name, "untouched");
    assert_string_equal(info_of_event(long_name)->symbol, long_name);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_codes_go_both_ways_in_any_letter_case),
        cmocka_unit_test(only_the_cpus_component_goes_without_a_prefix),
        cmocka_unit_test(a_typo_gets_the_nearest_names),
        cmocka_unit_test(enumeration_visits_each_event_and_each_mask_once),
        cmocka_unit_test(info_gives_units_kinds_and_formulas),
        cmocka_unit_test(
            a_preset_takes_its_first_definition_that_resolves_and_is_listed_only_if_it_opens),
        cmocka_unit_test(enumerated_presets_fit_the_arrays_of_a_program_built_for_papi_7_2),
        cmocka_unit_test(user_events_nest_and_their_mistakes_name_the_line),
        cmocka_unit_test(missing_presets_fail_init_and_missing_user_events_do_not),
        cmocka_unit_test(a_mistake_in_the_users_file_costs_only_what_it_puts_in_doubt),
        cmocka_unit_test(a_mistake_in_the_file_of_presets_costs_only_its_line),
        cmocka_unit_test(deep_or_wide_nesting_is_refused),
        cmocka_unit_test(a_long_name_comes_back_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, shut_library_down);
}
