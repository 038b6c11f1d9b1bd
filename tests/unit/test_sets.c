/* Event sets on the fake plugin. test_model.c covers the ordinary sequences of calls. */
#include "support/check.h"
#include "support/fake_machine.h"
#include "support/named_set.h"

#include <pthread.h>
#include <stdio.h>

static double as_double(long long bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

TEST(a_counter_is_carried_over_its_wraps) {
    start_fake("");
    fake->totals[0] = 990;
    int set = set_of("WRAPS");
    assert_ok(PAPI_start(set));
    for (int turn = 1; turn <= 5; turn++) {
        fake->totals[0] += 700;
        assert_reads(set, 700 * turn);
    }
}

TEST(accum_adds_counts_and_doubles_and_replaces_levels_and_ratios) {
    start_fake("");
    int set = set_of("C0", "JOULES", "LEVEL", "PERCENT");
    long long sums[4] = {0};
    assert_ok(PAPI_start(set));
    fake->totals[0] += 1000, fake->level = 280;
    assert_ok(PAPI_accum(set, sums));
    fake->totals[0] += 1, fake->totals[1] += 3, fake->level = 290;
    assert_ok(PAPI_accum(set, sums));
    assert_int_equal(sums[0], 1001);
    assert_true(as_double(sums[1]) == 250.25);
    assert_int_equal(sums[2], 290);
    assert_true(as_double(sums[3]) == 25);
    assert_reads(set, 0, 0, 290, 0);
}

TEST(adding_several_gives_the_number_that_fitted) {
    start_fake("");
    fake->counter_limit = 2;
    int set = set_of(NULL), codes[] = {code_of("C0"), code_of("SUM"), code_of("C2")}, count = 1;
    assert_fails(PAPI_add_events(set, codes, 3), 2, "C2: no counter left");
    assert_returns(PAPI_add_events(set, codes + 2, 1), PAPI_ECNFLCT);
    assert_ok(PAPI_list_events(set, codes + 2, &count));
    assert_true(count == 2 && codes[2] == codes[0]);
    assert_returns(PAPI_remove_events(set, codes, 3), 2);
    assert_int_equal(PAPI_num_events(set), 0);
}

TEST(a_full_set_was_opened_once) {
    start_fake("shortcut: yes");
    int set = set_of(NULL);
    long long sums[512] = {0};
    for (int i = 0; i <= 512; i++) {
        char name[16];
        snprintf(name, sizeof name, "C%d", i);
        assert_returns(PAPI_add_named_event(set, name), i < 512 ? PAPI_OK : PAPI_ECOUNT);
    }
    assert_int_equal(fake->opens, 1);
    assert_ok(PAPI_start(set));
    for (unsigned i = 0; i < 512; i++) fake->totals[i] += i;
    assert_ok(PAPI_accum(set, sums));
    for (int i = 0; i < 512; i++) assert_int_equal(sums[i], i);
}

TEST(a_set_holds_one_components_events) {
    use_fake_components("name: one", "name: two");
    int set = start_events("one", "C0");
    assert_ok(PAPI_stop(set, NULL));
    assert_fails(PAPI_add_named_event(set, "two:::C1"), PAPI_EINVAL, "one set for each component");
    assert_ok(PAPI_cleanup_eventset(set));
    assert_ok(PAPI_add_named_event(set, "two:::C1"));
}

TEST(a_failure_in_the_plugin_gives_no_numbers_and_the_next_start_works) {
    start_fake("still: yes, shortcut: yes");
    int set = set_of("C0");
    long long value;
    fake->start_failure = PAPI_ECNFLCT;
    assert_ok(PAPI_start(set));
    assert_ok(PAPI_stop(set, &value));
    fake->start_failure = PAPI_ECLOST;
    assert_ok(PAPI_start(set));
    fake->read_failure = PAPI_ESYS;
    assert_returns(PAPI_stop(set, &value), PAPI_ESYS);
    assert_fails(PAPI_read(set, &value), PAPI_ECLOST, "start it again");
    fake->start_failure = PAPI_EPERM;
    assert_returns(PAPI_start(set), PAPI_EPERM);
    assert_ok(PAPI_start(set));
    fake->totals[0] += 7;
    assert_reads(set, 7);
}

static void *count_five_and_leave(void *set) {
    *(int *)set = set_of("C0");
    PAPI_start(*(int *)set);
    fake->totals[0] += 5;
    return NULL;
}

TEST(a_set_outlives_its_thread_with_its_last_counts) {
    start_fake("shortcut: yes");
    int set;
    long long value;
    pthread_t thread;
    pthread_create(&thread, NULL, count_five_and_leave, &set);
    pthread_join(thread, NULL);
    assert_true(fake->open_sets == 0 && fake->thread_slots == 0);
    fake->totals[0] += 100;
    assert_ok(PAPI_stop(set, &value));
    assert_int_equal(value, 5);
    assert_ok(PAPI_start(set));
    fake->totals[0] += 9;
    assert_reads(set, 9);
}

static void *fill_the_table(void *count) {
    for (int set = PAPI_NULL; PAPI_create_eventset(&set) == PAPI_OK; set = PAPI_NULL)
        ++*(int *)count;
    return NULL;
}

TEST(sets_that_ended_threads_left_make_room_when_the_table_is_full) {
    start_fake("");
    int count = 0, kept = set_of("C0");
    pthread_t thread;
    pthread_create(&thread, NULL, fill_the_table, &count);
    pthread_join(thread, NULL);
    assert_int_equal(count, 32767);
    assert_int_equal(PAPI_num_events(set_of("C0", "C1")), 2);
    assert_int_equal(PAPI_num_events(kept), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_counter_is_carried_over_its_wraps),
        cmocka_unit_test(accum_adds_counts_and_doubles_and_replaces_levels_and_ratios),
        cmocka_unit_test(adding_several_gives_the_number_that_fitted),
        cmocka_unit_test(a_full_set_was_opened_once),
        cmocka_unit_test(a_set_holds_one_components_events),
        cmocka_unit_test(a_failure_in_the_plugin_gives_no_numbers_and_the_next_start_works),
        cmocka_unit_test(a_set_outlives_its_thread_with_its_last_counts),
        cmocka_unit_test(sets_that_ended_threads_left_make_room_when_the_table_is_full),
    };
    return cmocka_run_group_tests(tests, NULL, shut_library_down);
}
