/* Estimates from events that take turns, on the fake plugin. Times are in nanoseconds. */
#include "sets/reading.h"
#include "support/check.h"
#include "support/fake_machine.h"
#include "support/named_set.h"

#include <math.h>
#include <stdlib.h>

enum { MILLISECOND = 1000000, SECOND = 1000 * MILLISECOND };

/* C0 is counted for `share` of the time, at 10 events a nanosecond, and C1 always, at 1. */
static void run_shared(uint64_t time, double share) {
    uint64_t running = (uint64_t)((double)time * share);
    fake->enabled += time;
    fake->running[0] += running, fake->totals[0] += 10 * running;
    fake->running[1] += time, fake->totals[1] += time;
}

static int start_multiplexed(int set) {
    assert_ok(PAPI_set_multiplex(set));
    assert_ok(PAPI_start(set));
    return set;
}

TEST(an_interval_of_many_turns_is_scaled_by_its_own_times) {
    for (int still = 0; still < 2; still++) {
        start_fake(still ? "still: yes, shortcut: yes" : "");
        int set = start_multiplexed(set_of("C0", "C1", "SUM"));
        long long values[3] = {0};
        run_shared(1000000, 0.9);
        assert_reads(set, 10000000, 1000000, 11000000);
        assert_ok(PAPI_reset(set));
        run_shared(1000, 0.1);
        assert_ok(PAPI_accum(set, values));
        assert_int_equal(values[0], 10000);
        assert_ok(PAPI_stop(set, NULL));
        run_shared(5000, 1);
        assert_ok(PAPI_start(set));
        run_shared(100, 0.5);
        double shares[3];
        assert_ok(papillon_read_shares(set, values, shares));
        assert_true(values[0] == 1000 && shares[0] == 0.5 && shares[1] == 1 && shares[2] == 0.5);
    }
}

TEST(an_event_that_has_had_no_turn_yet_reads_0_and_so_does_what_is_computed_from_it) {
    start_fake("");
    int set = start_multiplexed(set_of("C0", "C1", "DIFFERENCE", "PERCENT"));
    long long values[4];
    double shares[4];
    for (int interval = 0; interval < 3; interval++) {
        assert_ok(PAPI_reset(set));
        run_shared(100, 0);
        assert_reads(set, 0, 100, 0, 0);
    }
    assert_ok(PAPI_stop(set, values));
    assert_ok(papillon_read_shares(set, values, shares));
    assert_true(shares[0] == 0 && shares[1] == 1 && shares[2] == 0 && shares[3] == 0);
}

TEST(a_short_interval_stands_for_the_missed_ones_but_read_shares_tells_what_was_counted) {
    start_fake("");
    int set = start_multiplexed(set_of("C0", "C1"));
    run_shared(100ULL * SECOND, 0.25);
    assert_ok(PAPI_reset(set));
    run_shared(1000, 0);
    assert_ok(PAPI_reset(set));
    run_shared(1000, 1);
    for (int is_stopped = 0; is_stopped < 2; is_stopped++) {
        long long values[2];
        double shares[2];
        assert_ok(is_stopped ? PAPI_stop(set, values) : PAPI_read(set, values));
        assert_in_range(values[0], 39999, 40001);
        assert_int_equal(values[1], 1000);
        assert_ok(papillon_read_shares(set, values, shares));
        assert_true(values[0] == 10000 && shares[0] == 1);
    }
}

TEST(take_shares_ends_the_interval_that_it_reads) {
    start_fake("");
    int set = start_multiplexed(set_of("C0", "C1"));
    long long values[2];
    double shares[2];
    run_shared(1000, 0.25);
    assert_fails(papillon_take_shares(set, NULL, shares), PAPI_EINVAL, "values");
    assert_fails(papillon_take_shares(set, values, NULL), PAPI_EINVAL, "shares");
    assert_ok(papillon_take_shares(set, values, shares));
    assert_true(values[0] == 10000 && shares[0] == 0.25 && values[1] == 1000 && shares[1] == 1);
    run_shared(2ULL * SECOND, 0);
    assert_ok(papillon_take_shares(set, values, shares));
    assert_true(values[0] == 0 && shares[0] == 0 && values[1] == 2LL * SECOND);
    run_shared(100, 0.5);
    assert_ok(PAPI_stop(set, NULL));
    assert_ok(papillon_take_shares(set, values, shares));
    assert_true(values[0] == 1000 && shares[0] == 0.5 && values[1] == 100);
    assert_reads(set, 0, 0);
}

TEST(only_a_second_without_a_turn_fails_and_accum_then_loses_nothing) {
    start_fake("");
    int set = start_multiplexed(set_of("C0", "C1"));
    long long values[2], sums[2] = {0};
    double shares[2];
    run_shared(MILLISECOND, 1);
    for (int interval = 0; interval < 999; interval++) {
        assert_ok(PAPI_reset(set));
        run_shared(MILLISECOND, 0);
        assert_reads(set, 0, MILLISECOND);
    }
    run_shared(9ULL * MILLISECOND, 0);
    assert_fails(PAPI_read(set, values), PAPI_ECNFLCT, "no turn");
    assert_int_equal(values[1], 10 * MILLISECOND);
    assert_ok(papillon_read_shares(set, values, shares));
    assert_true(shares[0] == 0);
    assert_returns(PAPI_accum(set, sums), PAPI_ECNFLCT);
    run_shared(10ULL * MILLISECOND, 1);
    assert_ok(PAPI_accum(set, sums));
    assert_true(sums[0] == 200 * MILLISECOND && sums[1] == 20 * MILLISECOND);
    run_shared(SECOND, 0);
    assert_returns(PAPI_stop(set, values), PAPI_ECNFLCT);
    assert_returns(PAPI_read(set, values), PAPI_ECNFLCT);
    assert_ok(PAPI_reset(set));
    assert_reads(set, 0, 0);
}

/* ---- A kernel that moves ten events round four counters, by one at each tick ---- */

enum { EVENTS = 10, COUNTERS = 4, TICK = 4 * MILLISECOND, REGIONS = 4 };

static void run_rotating(uint64_t time, uint64_t rate) {
    while (time > 0) {
        uint64_t to_tick = TICK - fake->enabled % TICK, step = time < to_tick ? time : to_tick;
        for (uint64_t counter = 0; counter < COUNTERS; counter++) {
            uint64_t event = (fake->enabled / TICK + counter) % EVENTS;
            fake->running[event] += step;
            fake->totals[event] += step * rate * (event + 1);
        }
        fake->enabled += step;
        time -= step;
    }
}

static void profile_regions(unsigned seed, const uint64_t *lengths, uint64_t duration) {
    static const uint64_t rates[REGIONS] = {1, 20, 3, 7};
    start_fake(seed % 2 ? "still: yes" : "");
    int set = start_multiplexed(
        set_of("C0", "C1", "C2", "C3", "C4", "C5", "C6", "C7", "C8", "C9", "SUM", "DIFFERENCE"));
    long long sums[REGIONS][EVENTS + 2] = {{0}};
    double work[REGIONS] = {0};
    while (fake->enabled < duration) {
        int region = rand_r(&seed) % REGIONS;
        uint64_t time = lengths[region] / 2 + (uint64_t)rand_r(&seed) % lengths[region];
        run_rotating(time, rates[region]);
        work[region] += (double)(time * rates[region]);
        assert_ok(PAPI_accum(set, sums[region]));
    }
    for (int region = 0; region < REGIONS; region++)
        for (int event = 0; event < EVENTS + 2; event++) {
            int weight = event < EVENTS ? event + 1 : event == EVENTS ? 3 : -1;
            double ratio = (double)sums[region][event] / (work[region] * weight);
            require(fabs(ratio - 1) < 0.1, "region %d, event %d: %.3f of the truth", region, event,
                    ratio);
        }
}

TEST(sums_over_the_visits_of_short_regions_are_within_a_tenth) {
    for (unsigned seed = 1; seed <= 4; seed++)
        profile_regions(seed, (uint64_t[]){5000, 20000, 100000, 200000}, SECOND);
}

TEST(so_they_are_where_regions_are_shorter_and_longer_than_a_round) {
    for (unsigned seed = 1; seed <= 4; seed++)
        profile_regions(seed, (uint64_t[]){50000, 3000000, 20000000, 200000000}, 1000ULL * SECOND);
}

TEST(the_direct_path_gives_what_the_general_one_does) {
    for (unsigned seed = 1; seed <= 8; seed++) {
        unsigned random = seed;
        start_fake(seed % 2 ? "shortcut: yes" : "still: yes, shortcut: yes");
        int set =
            set_of("C0", "C1", "C2", "C3", "C4", "C5", "C6", "C7", "C8", "C9", "SUM", "DIFFERENCE");
        if (seed > 2) assert_ok(PAPI_set_multiplex(set));
        assert_ok(PAPI_start(set));
        assert_non_null(direct_set(set, seed > 2 ? DIRECT_MULTIPLEXED : DIRECT_SUMS));
        for (int step = 0; step < 2000; step++) {
            long long direct[EVENTS + 2], general[EVENTS + 2];
            uint64_t time = (uint64_t)rand_r(&random) % (2U << rand_r(&random) % 26);
            run_rotating(time, 1 + (uint64_t)rand_r(&random) % 20);
            assert_ok(PAPI_read(set, direct));
            assert_ok(set_read_any(set, general, NULL));
            for (int i = 0; i < EVENTS + 2; i++)
                require(direct[i] == general[i], "seed %u, step %d, event %d: %lld, not %lld", seed,
                        step, i, direct[i], general[i]);
            if (rand_r(&random) % 3) assert_ok(PAPI_reset(set));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interval_of_many_turns_is_scaled_by_its_own_times),
        cmocka_unit_test(
            an_event_that_has_had_no_turn_yet_reads_0_and_so_does_what_is_computed_from_it),
        cmocka_unit_test(
            a_short_interval_stands_for_the_missed_ones_but_read_shares_tells_what_was_counted),
        cmocka_unit_test(take_shares_ends_the_interval_that_it_reads),
        cmocka_unit_test(only_a_second_without_a_turn_fails_and_accum_then_loses_nothing),
        cmocka_unit_test(sums_over_the_visits_of_short_regions_are_within_a_tenth),
        cmocka_unit_test(so_they_are_where_regions_are_shorter_and_longer_than_a_round),
        cmocka_unit_test(the_direct_path_gives_what_the_general_one_does),
    };
    return cmocka_run_group_tests(tests, NULL, shut_library_down);
}
