/* A host program in a Turkish locale, where I is not the capital of i and the decimal mark is a
 * comma. */
#include "support/check.h"
#include "support/child.h"
#include "support/fake_machine.h"
#include "support/named_set.h"
#include "support/places.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_turkish;

static void build_locale(void) {
    execlp("localedef", "localedef", "-i", "tr_TR", "-f", "ISO-8859-9", "./tr_TR", NULL);
}

static int enter_turkish(__attribute__((unused)) void **state) {
    char here[PATH_MAX];
    succeeds_in_child(build_locale);
    is_turkish =
        getcwd(here, sizeof here) && setenv("LOCPATH", here, 1) == 0 && setlocale(LC_ALL, "tr_TR");
    return 0;
}

static void start_in_turkish(void) {
    if (!is_turkish) skip();
    write_file("events.csv", "CPU,GENERI?\nEVENT,TWICE_MINUS,DERIVED_INFIX,N0*2.5,difference\n");
    setenv("PAPI_USER_EVENTS_FILE", "events.csv", 1);
    start_fake("");
}

TEST(names_match_in_any_letter_case) {
    start_in_turkish();
    assert_int_equal(code_of("fake:::difference"), code_of("DIFFERENCE"));
    assert_int_equal(code_of("twice_minus"), code_of("TWICE_MINUS"));
    assert_int_equal(code_of("papi_tot_ins"), PAPI_TOT_INS);
    assert_int_equal(PAPI_get_component_index("IO"), PAPI_get_component_index("io"));
    assert_true(PAPI_get_component_index("IO") > 0);
}

TEST(numbers_have_a_decimal_point) {
    start_in_turkish();
    assert_string_equal(info_of_event("MASKED")->units, "0.5 MiB");
    int set = set_of("TWICE_MINUS");
    assert_ok(PAPI_start(set));
    fake->totals[0] += 100;
    assert_reads(set, 250);
    assert_string_equal(localeconv()->decimal_point, ",");
}

static void measure_a_sum(void) {
    child_needs(PAPI_hl_region_begin("work") == PAPI_OK);
    child_needs(fake->open_sets == 1 && PAPI_hl_region_end("work") == PAPI_OK);
    child_needs(strcmp(fake->last_request.events[0]->name, "C0") == 0);
}

TEST(wildcards_match_in_any_letter_case) {
    start_in_turkish();
    write_file("sum.group", "event part = fake:::diff*\nmetric Sum = part\n");
    setenv("PAPI_GROUPS", "./sum.group", 1);
    assert_true(succeeds_in_child(measure_a_sum));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_match_in_any_letter_case),
                                       cmocka_unit_test(numbers_have_a_decimal_point),
                                       cmocka_unit_test(wildcards_match_in_any_letter_case)};
    return cmocka_run_group_tests(tests, enter_turkish, shut_library_down);
}
