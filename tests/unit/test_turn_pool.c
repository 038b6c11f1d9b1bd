/* papi_stat's estimate from the steps in which it reads an event. Times are in nanoseconds. */
#include "measure/problems.h"
#include "measure/reading.h"
#include "papi_stat/turn_pool.h"
#include "support/check.h"

#include <math.h>
#include <stdlib.h>

enum { MILLISECOND = 1000000, STEP = 20 * MILLISECOND };

void problem(const char *format, ...) { fail_msg("%s", format); }

static struct planned_event event;
static struct plan plan = {.count = 1, .events = {&event}};
static struct turn_pool pool;
static long long sum[AT_VALUES + PARTS];

static void begin(int data_type) {
    event = (struct planned_event){.data_type = data_type, .may_take_turns = true};
    pool = (struct turn_pool){0};
    memset(sum, 0, sizeof sum);
}

static void add_step(long long value, long long enabled, long long running) {
    long long step[AT_VALUES + PARTS] = {[AT_VALUES] = value};
    step[at_enabled(&plan)] = enabled;
    step[at_missed(&plan)] = enabled - running;
    step[at_uncovered(&plan)] = running ? 0 : enabled;
    turn_pools_revise(&plan, &pool, step);
    reading_add_growth(&plan, sum, step, NULL);
}

/* The event came at `rate` while it ran, and the library has scaled that up to the whole step. */
static void run_at(double rate, long long running) {
    union {
        double real;
        long long bits;
    } value = {running ? rate * STEP : 0};
    bool is_real = event.data_type == PAPI_DATATYPE_FP64;
    add_step(is_real ? value.bits : llround(value.real), STEP, running);
}

static void assert_estimate(double expected, double tolerance) {
    double estimate = reading_estimate(&plan, sum, 0).real;
    require(fabs(estimate - expected) <= tolerance, "%.1f is not %.1f", estimate, expected);
}

TEST(an_event_that_misses_nothing_stays_exact) {
    unsigned seed = 1;
    long long total = 0;
    begin(PAPI_DATATYPE_INT64);
    for (int i = 0; i < 1000; i++) {
        long long value = (long long)rand_r(&seed) << 20 | 1, time = rand_r(&seed) % 3 * 7000001LL;
        add_step(value, time, time);
        total += value;
        assert_int_equal(sum[AT_VALUES], total);
    }
}

TEST(a_steady_rate_is_found_from_any_turns) {
    for (unsigned first_seed = 1; first_seed <= 200; first_seed++) {
        unsigned seed = first_seed;
        double rate = (1 + rand_r(&seed) % 5000) / 1e3;
        begin(first_seed % 2 ? PAPI_DATATYPE_INT64 : PAPI_DATATYPE_FP64);
        for (int steps = 1; steps <= 50; steps++) {
            bool is_whole = steps % 3 == 1; /* or the event would count as starved */
            run_at(rate, is_whole ? STEP : rand_r(&seed) % 4 ? 1 + rand_r(&seed) % STEP : 0);
            assert_estimate(rate * steps * STEP, 1);
        }
    }
}

TEST(a_sliver_at_either_end_does_not_stand_for_its_step) {
    begin(PAPI_DATATYPE_INT64);
    run_at(0, MILLISECOND / 10);
    run_at(1, STEP);
    assert_estimate(2 * STEP, MILLISECOND / 4.0);
    run_at(1, STEP);
    run_at(0, MILLISECOND / 10);
    assert_estimate(4 * STEP, MILLISECOND / 2.0);
}

TEST(the_time_before_the_first_turn_is_filled_in_once) {
    begin(PAPI_DATATYPE_INT64);
    run_at(2, 0);
    assert_true(isnan(reading_estimate(&plan, sum, 0).real));
    run_at(2, STEP);
    assert_estimate(4 * STEP, 1);
}

/* One rate for the whole run would give 200 steps' worth. */
TEST(a_phase_with_a_lower_share_has_its_own_rate) {
    begin(PAPI_DATATYPE_INT64);
    for (int i = 0; i < 50; i++) run_at(1, STEP);
    for (int i = 0; i < 50; i++) run_at(6, STEP / 4);
    assert_estimate(350.0 * STEP, 6.0 * STEP);
}

TEST(rare_events_are_not_rounded_away) {
    begin(PAPI_DATATYPE_INT64);
    for (int i = 0; i < 1000; i++) add_step(i % 10 == 5, STEP, STEP * 9LL / 10);
    assert_estimate(100, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_that_misses_nothing_stays_exact),
        cmocka_unit_test(a_steady_rate_is_found_from_any_turns),
        cmocka_unit_test(a_sliver_at_either_end_does_not_stand_for_its_step),
        cmocka_unit_test(the_time_before_the_first_turn_is_filled_in_once),
        cmocka_unit_test(a_phase_with_a_lower_share_has_its_own_rate),
        cmocka_unit_test(rare_events_are_not_rounded_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
