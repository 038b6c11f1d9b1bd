/* Topdown and uncore through the real kernel, on the PMUs of tests/support/standin-pmu. The kernel
 * takes tens of milliseconds to release a tracepoint, so the tests share their sets. */
#include "support/check.h"
#include "support/places.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PARTS = 4, SLOTS = PARTS, RETIRING_SLOTS, EVENTS };
static const char *const topdown_events[] = {"topdown:::TOPDOWN_RETIRING_PERC",
                                             "topdown:::TOPDOWN_BAD_SPEC_PERC",
                                             "topdown:::TOPDOWN_FE_BOUND_PERC",
                                             "topdown:::TOPDOWN_BE_BOUND_PERC",
                                             "topdown:::SLOTS",
                                             "topdown:::RETIRING_SLOTS"};
static const int memory_bound[PARTS] = {17, 0, 10, 73}, compute_bound[PARTS] = {82, 5, 12, 1};
static int topdown;

static void call(long number, long times) {
    while (times-- > 0) syscall(number, 0, 0, 0);
}

/* Spends 100 slots for each unit of `length`. */
static void run_region(const int *mix, long length) {
    const long calls[PARTS] = {SYS_sched_get_priority_max, SYS_sched_get_priority_min,
                               SYS_getresuid, SYS_getresgid};
    call(SYS_getsid, 100 * length);
    for (int i = 0; i < PARTS; i++) call(calls[i], mix[i] * length);
}

static bool has_mix(const long long *values, const int *mix) {
    double shares[PARTS];
    memcpy(shares, values, sizeof shares);
    for (int i = 0; i < PARTS; i++)
        if (!(fabs(shares[i] - mix[i]) <= 0.1)) return false;
    return true;
}

static void assert_region(const long long *values, const int *mix, long length) {
    assert_int_equal(values[SLOTS], 100 * length);
    assert_int_equal(values[RETIRING_SLOTS], mix[0] * length);
    assert_true(has_mix(values, mix));
}

static int make_set(const char *const *names, size_t count, int *set) {
    *set = PAPI_NULL;
    int result = PAPI_create_eventset(set);
    for (size_t i = 0; i < count && result == PAPI_OK; i++)
        result = PAPI_add_named_event(*set, names[i]);
    return result;
}

static int set_up(void **state) {
    (void)state;
    assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    assert_ok(make_set(topdown_events, EVENTS, &topdown));
    return 0;
}

TEST(each_region_has_its_own_mix_on_every_start) {
    const long lengths[] = {10, 10, 300, 1, 1, 300, 1};
    long long values[EVENTS], again[EVENTS];
    for (int start = 0; start < 2; start++) {
        assert_ok(PAPI_start(topdown));
        for (size_t i = 0; i < COUNT(lengths); i++) {
            const int *mix = i % 2 ? compute_bound : memory_bound;
            run_region(mix, lengths[i]);
            assert_ok(PAPI_read(topdown, values));
            assert_ok(PAPI_read(topdown, again));
            assert_ok(PAPI_reset(topdown));
            assert_region(values, mix, lengths[i]);
            assert_memory_equal(values, again, sizeof values);
        }
        run_region(compute_bound, 100);
        assert_ok(PAPI_stop(topdown, values));
        assert_region(values, compute_bound, 100);
        run_region(memory_bound, 1);
    }
}

TEST(an_empty_region_is_all_zero) {
    long long values[EVENTS];
    assert_ok(PAPI_start(topdown));
    assert_ok(PAPI_stop(topdown, values));
    assert_memory_equal(values, (long long[EVENTS]){0}, sizeof values);
}

TEST(accum_adds_slots_and_replaces_percentages) {
    long long values[EVENTS] = {0};
    assert_ok(PAPI_start(topdown));
    run_region(memory_bound, 2);
    assert_ok(PAPI_accum(topdown, values));
    run_region(compute_bound, 1);
    assert_ok(PAPI_accum(topdown, values));
    assert_ok(PAPI_stop(topdown, (long long[EVENTS]){0}));
    assert_true(has_mix(values, compute_bound));
    assert_int_equal(values[SLOTS], 300);
    assert_int_equal(values[RETIRING_SLOTS], 2 * 17 + 82);
}

/* Returns its mix if all went well. */
static void *restart_in_thread(void *mix) {
    int set;
    long long values[EVENTS];
    bool good = make_set(topdown_events, EVENTS, &set) == PAPI_OK;
    for (int start = 0; start < 20 && good; start++) {
        good = PAPI_start(set) == PAPI_OK;
        run_region(mix, 5);
        good &= PAPI_stop(set, values) == PAPI_OK && has_mix(values, mix) && values[SLOTS] == 500;
    }
    return good && PAPI_cleanup_eventset(set) == PAPI_OK ? mix : NULL;
}

TEST(threads_count_their_own_regions) {
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT(threads); i++) {
        const int *mix = i % 2 ? compute_bound : memory_bound;
        assert_int_equal(pthread_create(&threads[i], NULL, restart_in_thread, (void *)mix), 0);
    }
    for (size_t i = 0; i < COUNT(threads); i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
}

TEST(an_inheriting_set_includes_its_children) {
    long long values[EVENTS];
    PAPI_option_t option = {.inherit = {.eventset = topdown, .inherit = PAPI_INHERIT_ALL}};
    assert_ok(PAPI_set_opt(PAPI_INHERIT, &option));
    assert_ok(PAPI_start(topdown));
    pid_t child = fork();
    run_region(memory_bound, 3);
    if (child == 0) _exit(0);
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_ok(PAPI_stop(topdown, values));
    assert_region(values, memory_bound, 6);
}

TEST(events_describe_their_values) {
    PAPI_event_info_t info;
    int code;
    assert_ok(PAPI_event_name_to_code(topdown_events[0], &code));
    assert_ok(PAPI_get_event_info(code, &info));
    assert_int_equal(info.data_type, PAPI_DATATYPE_FP64);
    assert_int_equal(info.value_type, PAPI_VALUETYPE_ABSOLUTE);
    assert_string_equal(info.units, "%");
    assert_fails(PAPI_event_name_to_code("topdown:::TOPDOWN_MEM_BOUND_PERC", &code), PAPI_ENOEVNT,
                 "level 1");
    double scale;
    const char *unit;
    assert_ok(PAPI_event_name_to_code("uncore_imc_1/cas_count_read/", &code));
    assert_ok(papillon_event_scale(code, &scale, &unit));
    assert_true(scale == 64.0 / (1 << 20));
    assert_string_equal(unit, "MiB");
}

TEST(memory_reads_are_counted_by_box_and_in_all) {
    const char *names[] = {"uncore_imc_1/cas_count_read/", "uncore_imc/cas_count_read/",
                           "perf_event_uncore:::MEM_READ_BYTES"};
    cpu_set_t cpus;
    assert_int_equal(sched_getaffinity(0, sizeof cpus, &cpus), 0);
    size_t first = 0;
    while (!CPU_ISSET(first, &cpus)) first++;
    CPU_ZERO(&cpus);
    CPU_SET(first, &cpus);
    assert_int_equal(sched_setaffinity(0, sizeof cpus, &cpus), 0);

    int set;
    long long values[COUNT(names)];
    const long long expected[] = {5000, 10000, 640000};
    assert_ok(make_set(names, COUNT(names), &set));
    /* Any other process that makes this call on that CPU is counted too. */
    for (int start = 0, exact = 0; exact < 2; start++) {
        require(start < 20, "counted %lld, %lld and %lld", values[0], values[1], values[2]);
        assert_ok(PAPI_start(set));
        call(SYS_sched_getscheduler, 5000);
        assert_ok(PAPI_stop(set, values));
        for (size_t i = 0; i < COUNT(names); i++) assert_true(values[i] >= expected[i]);
        exact += memcmp(values, expected, sizeof values) == 0;
    }
}

static int run_under_standin(const char *self) {
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
        execl(source_path("tests/support/standin-pmu"), "standin-pmu", self, "inside", NULL);
        _exit(127);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0 || !WIFEXITED(status)) return 1;
    if (WEXITSTATUS(status) != 77) return WEXITSTATUS(status);
    puts("ok 1 - stand-in # SKIP needs root, mount namespaces and system call tracepoints");
    return 0;
}

int main(int count, char **arguments) {
    if (count == 1) return run_under_standin(arguments[0]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_region_has_its_own_mix_on_every_start),
        cmocka_unit_test(an_empty_region_is_all_zero),
        cmocka_unit_test(accum_adds_slots_and_replaces_percentages),
        cmocka_unit_test(threads_count_their_own_regions),
        cmocka_unit_test(an_inheriting_set_includes_its_children),
        cmocka_unit_test(events_describe_their_values),
        cmocka_unit_test(memory_reads_are_counted_by_box_and_in_all)};
    return cmocka_run_group_tests(tests, set_up, NULL);
}
