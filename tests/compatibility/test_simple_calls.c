/* The rate calls and the calls of PAPI 5, over presets that are multiples of the page faults. */
#include "support/check.h"
#include "support/faults.h"
#include "support/places.h"
#include "support/workload.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* A sanitizer's own faults, as the calls first touch their stack, are counted too. */
enum { PAGES = 500, STRAY = 8 + STRAY_FAULTS };
#define assert_multiple(count, multiple, pages)                                                    \
    assert_in_range(count, (multiple) * (pages), (multiple) * ((pages) + STRAY))

static float real, cpu, rate;
static long long events;

static int ipc(void) { return PAPI_ipc(&real, &cpu, &events, &rate); }

static int shut_down(__attribute__((unused)) void **state) {
    PAPI_shutdown();
    return 0;
}

TEST(ipc_covers_the_time_since_the_last_call) {
    real = cpu = rate = 1;
    assert_ok(ipc()); /* which initialises the library */
    assert_true(events == 0 && real == 0 && cpu == 0 && rate == 0);
    for (long pages = PAGES; pages <= 3 * PAGES; pages += PAGES) {
        touch_pages(pages);
        assert_ok(ipc());
        assert_multiple(events, 6, pages);
        assert_true(rate == 1.5);
    }
    assert_ok(PAPI_rate_stop());
    assert_fails(PAPI_rate_stop(), PAPI_ENOEVNT, "no rate call");
}

TEST(flops_are_per_second_of_cpu_time) {
    assert_ok(PAPI_flops_rate(PAPI_FP_OPS, &real, &cpu, &events, &rate));
    touch_pages(PAGES);
    usleep(20000);
    assert_ok(PAPI_flops_rate(PAPI_FP_OPS, &real, &cpu, &events, &rate));
    assert_multiple(events, 2, PAGES);
    assert_true(cpu > 0 && real > cpu + 0.015);
    assert_float_equal(rate * cpu * 1e6F, (float)events, 0.01F);
}

TEST(another_rate_starts_afresh) {
    assert_ok(ipc());
    touch_pages(PAGES);
    for (long pages = 0; pages <= PAGES; pages += PAGES) {
        assert_ok(PAPI_flips_rate(PAPI_FP_INS, &real, &cpu, &events, &rate));
        assert_multiple(events, 1, pages);
        touch_pages(PAGES);
    }
}

TEST(epc_takes_any_event_even_the_cycles) {
    const int codes[] = {0, PAPI_FP_OPS, PAPI_TOT_CYC, PAPI_REF_CYC}, multiples[] = {6, 2, 4, 3};
    for (size_t i = 0; i < COUNT(codes); i++) {
        long long reference, core;
        for (int call = 0; call < 2; call++) {
            touch_pages(PAGES);
            assert_ok(PAPI_epc(codes[i], &real, &cpu, &reference, &core, &events, &rate));
        }
        assert_multiple(events, multiples[i], PAGES);
        assert_multiple(core, 4, PAGES);
        assert_multiple(reference, 3, PAGES);
        assert_true(rate == (float)multiples[i] / 4);
    }
}

TEST(a_refused_rate_leaves_nothing_open) {
    assert_ok(ipc());
    assert_ok(PAPI_rate_stop());
    int before = count_open_descriptors();
    assert_fails(PAPI_flops_rate(PAPI_FP_INS, &real, &cpu, &events, &rate), PAPI_ENOEVNT, "SP_OPS");
    assert_fails(PAPI_flips_rate(PAPI_FP_OPS, &real, &cpu, &events, &rate), PAPI_ENOEVNT, "VEC_SP");
    assert_fails(PAPI_flops_rate(PAPI_DP_OPS, &real, &cpu, &events, &rate), PAPI_ENOEVNT, "DP_OPS");
    assert_fails(PAPI_ipc(&real, &cpu, NULL, &rate), PAPI_EINVAL, "null");
    assert_fails(PAPI_epc(0, &real, &cpu, NULL, &events, &events, &rate), PAPI_EINVAL, "null");
    assert_fails(PAPI_start_counters((int[]){PAPI_TOT_INS, PAPI_L3_TCW}, 2), PAPI_ENOEVNT, "TCW");
    assert_int_equal(count_open_descriptors(), before);
}

static int running_set(void) {
    int set = PAPI_NULL;
    assert_ok(PAPI_create_eventset(&set));
    assert_ok(PAPI_add_event(set, PAPI_FP_INS));
    assert_ok(PAPI_start(set));
    return set;
}

TEST(a_set_made_after_a_shutdown_is_not_taken_for_the_hidden_one) {
    assert_ok(ipc());
    PAPI_shutdown();
    assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    int set = running_set();
    assert_returns(PAPI_rate_stop(), PAPI_ENOEVNT);
    assert_ok(PAPI_stop(set, NULL));
}

TEST(a_forked_child_measures_itself) {
    assert_ok(ipc());
    pid_t child = fork();
    if (child == 0) {
        int failed = ipc() || events != 0;
        touch_pages(PAGES);
        _exit(failed || ipc() || events < 6 * PAGES);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_ok(ipc());
    assert_true(events < 6 * PAGES);
}

TEST(counters_reset_when_read_or_accumulated) {
    long long values[3] = {7, 7, 7};
    assert_true(PAPI_num_counters() >= 0);
    assert_ok(PAPI_start_counters((int[]){PAPI_FP_INS, PAPI_FP_OPS}, 2));
    touch_pages(PAGES);
    assert_ok(PAPI_read_counters(values, 3));
    assert_multiple(values[0], 1, PAGES);
    touch_pages(2 * PAGES);
    assert_ok(PAPI_accum_counters(values, 2));
    assert_multiple(values[1], 2, 3 * PAGES);
    touch_pages(PAGES);
    assert_ok(PAPI_stop_counters(values, 2));
    assert_multiple(values[0], 1, PAGES);
    assert_int_equal(values[2], 7);
}

TEST(counters_refuse_misuse_and_keep_counting) {
    long long values[2];
    int codes[] = {PAPI_FP_INS, PAPI_FP_OPS};
    assert_fails(PAPI_read_counters(values, 2), PAPI_ENOTRUN, "PAPI_start_counters");
    assert_fails(PAPI_start_counters(NULL, 1), PAPI_EINVAL, "null");
    assert_fails(PAPI_start_counters(codes, 0), PAPI_EINVAL, "at least 1");
    assert_ok(PAPI_start_counters(codes, 2));
    assert_fails(PAPI_start_counters(codes, 2), PAPI_EISRUN, "PAPI_stop_counters");
    assert_fails(PAPI_read_counters(NULL, 2), PAPI_EINVAL, "null");
    assert_fails(PAPI_accum_counters(NULL, 2), PAPI_EINVAL, "null");
    assert_fails(PAPI_stop_counters(values, 1), PAPI_EINVAL, "1 of the 2");
    assert_ok(PAPI_stop_counters(NULL, 0));
    assert_returns(PAPI_stop_counters(values, 2), PAPI_ENOTRUN);
}

#define FRESH(test) cmocka_unit_test_teardown(test, shut_down)

int main(void) {
    setenv("PAPI_CSV_EVENT_FILE", source_path("tests/fixtures/compatibility/presets.csv"), 1);
    const struct CMUnitTest tests[] = {
        FRESH(ipc_covers_the_time_since_the_last_call),
        FRESH(flops_are_per_second_of_cpu_time),
        FRESH(another_rate_starts_afresh),
        FRESH(epc_takes_any_event_even_the_cycles),
        FRESH(a_refused_rate_leaves_nothing_open),
        FRESH(a_set_made_after_a_shutdown_is_not_taken_for_the_hidden_one),
        FRESH(a_forked_child_measures_itself),
        FRESH(counters_reset_when_read_or_accumulated),
        FRESH(counters_refuse_misuse_and_keep_counting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
