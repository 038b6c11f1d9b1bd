/* What an ordinary user counts where kernel mode is denied, as at perf_event_paranoid 2. */
#include "support/child.h"
#include "support/perf_sets.h"
#include "support/workload.h"

#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static long long values[3];

static void need_kernel_mode_denied(void) {
    if (!may_count(USER_MODE) || may_count(KERNEL_MODE)) skip();
}

static void sleep_often(int times) {
    while (times-- > 0) usleep(1000);
}

TEST(all_domains_are_those_that_are_allowed) {
    need_kernel_mode_denied();
    assert_int_equal(PAPI_get_component_info(0)->available_domains & PAPI_DOM_KERNEL, 0);
    assert_ok(PAPI_set_domain(PAPI_DOM_ALL));
    int set = empty_set();
    assert_ok(PAPI_add_named_event(set, "faults"));
    assert_ok(PAPI_start(set));
    touch_pages(100);
    assert_ok(PAPI_stop(set, values));
    assert_in_range(values[0], 100, 2000);
}

static void *read_from_thread(void *set) {
    return PAPI_read(*(int *)set, values) == PAPI_OK ? set : NULL;
}

TEST(context_switches_are_those_between_start_and_stop) {
    need_kernel_mode_denied();
    int set = SET_OF("faults");
    assert_ok(PAPI_add_named_event(set, "perf::CONTEXT-SWITCHES"));
    for (int round = 0; round < 2; round++) {
        sleep_often(100);
        assert_ok(PAPI_start(set));
        sleep_often(20);
        pthread_t thread;
        void *has_read;
        assert_int_equal(pthread_create(&thread, NULL, read_from_thread, &set), 0);
        pthread_join(thread, &has_read);
        assert_non_null(has_read);
        assert_in_range(values[1], 15, 99);
        sleep_often(20);
        assert_ok(PAPI_stop(set, values));
        assert_in_range(values[1], 35, 119);
    }
}

static int go[2];

static void sleep_when_told(void) {
    child_needs(read(go[0], &(char){0}, 1) == 1);
    sleep_often(300); /* more than the kernel's log holds */
}

TEST(another_threads_switches_outlast_it) {
    need_kernel_mode_denied();
    assert_int_equal(pipe(go), 0);
    prctl(PR_SET_DUMPABLE, 1); /* which a change of user turns off, and attaching needs */
    pid_t child = child_start(sleep_when_told);
    int set = empty_set();
    assert_ok(PAPI_attach(set, (unsigned long)child));
    assert_ok(PAPI_start(ADD(set, "cs")));
    assert_int_equal(write(go[1], "", 1), 1);
    struct rusage usage;
    assert_int_equal(wait4(child, NULL, 0, &usage), child);
    assert_ok(PAPI_stop(set, values));
    assert_in_range(values[0], 250, usage.ru_nvcsw + usage.ru_nivcsw);
    close(go[0]), close(go[1]);
}

TEST(each_move_to_another_cpu_is_a_migration) {
    need_kernel_mode_denied();
    cpu_set_t allowed, one;
    sched_getaffinity(0, sizeof allowed, &allowed);
    if (CPU_COUNT(&allowed) < 2 || access("/proc/thread-self/sched", R_OK) != 0) skip();
    int set = empty_set(), moves = -1;
    assert_ok(PAPI_add_named_event(set, "migrations"));
    for (size_t cpu = 0; moves < 10; cpu = (cpu + 1) % CPU_SETSIZE) {
        if (!CPU_ISSET(cpu, &allowed)) continue;
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        sched_setaffinity(0, sizeof one, &one);
        if (++moves == 0) assert_ok(PAPI_start(set));
    }
    assert_ok(PAPI_stop(set, values));
    sched_setaffinity(0, sizeof allowed, &allowed);
    assert_int_equal(values[0], 10);
}

TEST(what_the_scheduler_cannot_tell_is_refused) {
    need_kernel_mode_denied();
    int set = empty_set();
    assert_fails(PAPI_add_named_event(set, "migrations:cpu=0"), PAPI_EPERM, "paranoid=1");
    assert_ok(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}));
    assert_fails(PAPI_add_named_event(set, "cs"), PAPI_EPERM, "paranoid=1");
}

int main(void) {
    /* The build may lie where only its owner can read, so the plugin is loaded first. */
    start_library(NULL);
    end_library(NULL);
    if (getuid() == 0 && setresuid(65534, 65534, 65534) != 0) return 1;
    const struct CMUnitTest tests[] = {
        PLAIN(all_domains_are_those_that_are_allowed),
        PLAIN(context_switches_are_those_between_start_and_stop),
        PLAIN(another_threads_switches_outlast_it),
        PLAIN(each_move_to_another_cpu_is_a_migration),
        PLAIN(what_the_scheduler_cannot_tell_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
