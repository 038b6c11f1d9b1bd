/* Uncore events through the real kernel, on the PMUs of tests/support/standin-pmu. */
#include "support/check.h"
#include "support/places.h"

#include <sched.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static int set_up(void **state) {
    (void)state;
    return PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT;
}

TEST(an_event_has_the_scale_and_unit_of_sysfs) {
    int code;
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

    int set = PAPI_NULL;
    long long values[COUNT(names)] = {0};
    const long long expected[] = {5000, 10000, 640000};
    assert_ok(PAPI_create_eventset(&set));
    for (size_t i = 0; i < COUNT(names); i++) assert_ok(PAPI_add_named_event(set, names[i]));
    /* Any other process that makes this call on that CPU is counted too. */
    for (int start = 0, exact = 0; exact < 2; start++) {
        require(start < 20, "counted %lld, %lld and %lld", values[0], values[1], values[2]);
        assert_ok(PAPI_start(set));
        for (int i = 0; i < 5000; i++) syscall(SYS_sched_getscheduler, 0);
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
        cmocka_unit_test(an_event_has_the_scale_and_unit_of_sysfs),
        cmocka_unit_test(memory_reads_are_counted_by_box_and_in_all)};
    return cmocka_run_group_tests(tests, set_up, NULL);
}
