/* Fork, attach and inherit. */
#include "support/check.h"
#include "support/child.h"
#include "support/faults.h"
#include "support/named_set.h"
#include "support/places.h"
#include "support/workload.h"

#include <stdlib.h>
#include <unistd.h>

/* Each page that a process first writes after a fork is a fault too. */
enum { FORK_FAULTS = 60 + 10 * STRAY_FAULTS };

static int parents_set, descriptors_without_it;

static void count_own_faults(void) {
    child_needs(is_count_of(count_faults(create_fault_set(), 300), 300));
}

static void stop_and_destroy_it(void) {
    long long count;
    child_needs(count_open_descriptors() == descriptors_without_it);
    child_needs(PAPI_read(parents_set, &count) == PAPI_ECLOST);
    child_needs(PAPI_stop(parents_set, &count) == PAPI_ECLOST);
    child_needs(PAPI_reset(parents_set) == PAPI_OK);
    child_needs(PAPI_cleanup_eventset(parents_set) == PAPI_OK);
    child_needs(PAPI_destroy_eventset(&parents_set) == PAPI_OK);
}

static void start_it_again(void) {
    create_fault_set();
    child_needs(is_count_of(count_faults(parents_set, 300), 300));
}

static void shut_down_and_begin_again(void) {
    PAPI_shutdown();
    count_own_faults();
}

TEST(whatever_a_child_does_the_parents_count_stays_right) {
    void (*const children[])(void) = {stop_and_destroy_it, start_it_again,
                                      shut_down_and_begin_again, count_own_faults};
    descriptors_without_it = count_open_descriptors();
    parents_set = create_fault_set();
    for (size_t i = 0; i < COUNT(children); i++) {
        long long count;
        assert_ok(PAPI_start(parents_set));
        touch_pages(1000);
        assert_true(succeeds_in_child(children[i]));
        touch_pages(1000);
        assert_ok(PAPI_stop(parents_set, &count));
        assert_in_range(count, 2000, 2000 + FORK_FAULTS);
    }
}

static int to_child[2], to_parent[2];

static void pass_turn(int to, int from) {
    char token = 0;
    if (write(to, &token, 1) != 1 || read(from, &token, 1) != 1) abort();
}

static void touch_when_told(void) {
    for (int pages = 1; pages <= 3000; pages += 2999) {
        touch_pages(pages);
        pass_turn(to_parent[1], to_child[0]);
        pass_turn(to_parent[1], to_child[0]);
    }
}

TEST(an_attached_child_is_counted_and_stays_readable_after_its_end) {
    int set = create_fault_set();
    long long count, last;
    char token = 0;
    assert_true(pipe(to_child) == 0 && pipe(to_parent) == 0);
    pid_t child = child_start(touch_when_told);
    assert_int_equal(read(to_parent[0], &token, 1), 1);
    pass_turn(to_child[1], to_parent[0]);
    assert_ok(PAPI_attach(set, (unsigned long)child));
    assert_ok(PAPI_start(set));
    pass_turn(to_child[1], to_parent[0]);
    touch_pages(500);
    assert_ok(PAPI_read(set, &count));
    assert_faults(count, 3000);

    assert_int_equal(write(to_child[1], "..", 2), 2);
    assert_int_equal(child_wait(child), 0);
    assert_ok(PAPI_stop(set, &last));
    assert_in_range(last, 3000, 3000 + FORK_FAULTS);
    assert_ok(PAPI_detach(set));
    assert_faults(count_faults(set, 7), 7);
}

static void touch_three_thousand(void) { touch_pages(3000); }

TEST(a_reset_forgets_the_counts_of_children_that_have_ended) {
    int set = create_fault_set();
    long long count;
    assert_ok(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}));
    assert_ok(PAPI_start(set));
    for (int round = 0; round < 3; round++) {
        assert_true(succeeds_in_child(touch_three_thousand));
        assert_ok(PAPI_read(set, &count));
        assert_in_range(count, 3000, 3000 + 2 * FORK_FAULTS);
        assert_ok(PAPI_reset(set));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHUT_DOWN_AFTER(whatever_a_child_does_the_parents_count_stays_right),
        SHUT_DOWN_AFTER(an_attached_child_is_counted_and_stays_readable_after_its_end),
        SHUT_DOWN_AFTER(a_reset_forgets_the_counts_of_children_that_have_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
