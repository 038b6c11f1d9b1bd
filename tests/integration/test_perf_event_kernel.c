/* The perf_event component against this kernel's software events, which need no PMU. */
#include "support/faults.h"
#include "support/perf_sets.h"
#include "support/workload.h"

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* ThreadSanitizer's runtime takes many page faults of its own, and holds signals back. */
static void need_exact_faults(void) {
#ifdef __SANITIZE_THREAD__
    skip();
#endif
}

static long long values[4];

static void warm_up(int set) {
    assert_ok(PAPI_start(set));
    touch_pages(1);
    spin_milliseconds(1);
    assert_ok(PAPI_read(set, values));
    assert_ok(PAPI_stop(set, values));
}

TEST(clocks_and_faults_mix_in_any_order) {
    need_exact_faults();
    const char *names[] = {"task-clock", "page-faults", "cpu-clock", "task-clock", "page-faults"};
    for (size_t first = 0; first < 3; first++) {
        int set = SET_OF(names[first], names[first + 1], names[first + 2]);
        warm_up(set);
        for (long round = 1; round <= 10; round++) {
            touch_pages(7);
            long long began = PAPI_get_real_nsec();
            assert_ok(PAPI_start(set));
            touch_pages(round);
            spin_milliseconds(1);
            assert_ok(PAPI_stop(set, values));
            long long elapsed = PAPI_get_real_nsec() - began;
            for (size_t i = 0; i < 3; i++)
                if (*names[first + i] == 'p')
                    assert_faults(values[i], round);
                else
                    assert_in_range(values[i], 900000, elapsed * 11 / 10);
        }
    }
}

TEST(an_event_added_later_starts_from_zero) {
    need_exact_faults();
    int set = SET_OF("page-faults");
    warm_up(set);
    touch_pages(30);
    warm_up(ADD(set, "minor-faults"));
    assert_fails(PAPI_add_named_event(set, "faults:cpu=8000"), PAPI_EINVAL, "absent or offline");
    assert_ok(PAPI_start(set));
    touch_pages(50);
    assert_ok(PAPI_stop(set, values));
    assert_faults(values[0], 50);
    assert_faults(values[1], 50);
}

TEST(context_switches_count_in_the_default_domain) {
    if (!may_count(KERNEL_MODE)) skip();
    int set = SET_OF("perf::CONTEXT-SWITCHES", "cs:u");
    assert_ok(PAPI_start(set));
    for (int i = 0; i < 20; i++) usleep(500);
    assert_ok(PAPI_stop(set, values));
    assert_in_range(values[0], 15, 2000);
    assert_int_equal(values[1], 0);
}

TEST(the_domain_tells_the_kernels_faults_from_the_users) {
    need_exact_faults();
    if (!may_count(KERNEL_MODE)) skip();
    int set = SET_OF("faults", "faults:k", "faults:uk"), zeros = open("/dev/zero", O_RDONLY);
    size_t size = 64 * (size_t)getpagesize();
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, size, MADV_NOHUGEPAGE);
    warm_up(set);
    assert_ok(PAPI_start(set));
    touch_pages(10);
    ssize_t got = read(zeros, memory, size);
    assert_ok(PAPI_stop(set, values));
    assert_int_equal(got, size);
    assert_faults(values[0], 10);
    assert_int_equal(values[1], 64);
    assert_int_equal(values[2], values[0] + 64);
    munmap(memory, size);
    close(zeros);
}

TEST(an_event_for_one_cpu_counts_only_there) {
    need_exact_faults();
    cpu_set_t allowed, one;
    sched_getaffinity(0, sizeof allowed, &allowed);
    if (CPU_COUNT(&allowed) < 2) skip();
    size_t cpus[2];
    int set = empty_set();
    for (size_t cpu = 0, found = 0; found < 2; cpu++) {
        if (!CPU_ISSET(cpu, &allowed)) continue;
        char name[32];
        sprintf(name, "faults:cpu=%zu", cpus[found++] = cpu);
        ADD(set, name);
    }
    for (int round = 0; round < 2; round++) {
        assert_ok(PAPI_start(set));
        for (size_t i = 0; i < 2; i++) {
            CPU_ZERO(&one);
            CPU_SET(cpus[i], &one);
            sched_setaffinity(0, sizeof one, &one);
            touch_pages(100 * (long)(i + 1));
        }
        assert_ok(PAPI_stop(set, values));
    }
    sched_setaffinity(0, sizeof allowed, &allowed);
    assert_faults(values[0], 100);
    assert_faults(values[1], 200);
}

TEST(breakpoints_count_accesses_until_the_registers_run_out) {
    if (!may_count(BREAKPOINTS)) skip();
    static volatile long watched[64];
    char name[64];
    int set = empty_set(), result = PAPI_OK, added = 0;
    for (; result == PAPI_OK; added++) {
        sprintf(name, "mem:%p/8:w", (void *)&watched[added]);
        result = PAPI_add_named_event(set, name);
    }
    assert_fails(result, PAPI_ECNFLCT, "no debug register is left");
    long long counts[COUNT(watched)];
    assert_ok(PAPI_start(set));
    for (int i = 0; i < 25; i++) watched[0] = watched[1];
    assert_ok(PAPI_stop(set, counts));
    assert_int_equal(counts[0], 25);
    assert_int_equal(counts[1], 0);
}

static void *touch_ten(void *unused) {
    touch_pages(10);
    return unused;
}

TEST(an_inherited_set_is_readable_while_threads_come_and_go) {
    int set = SET_OF("faults", "minor-faults", "task-clock");
    assert_ok(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}));
    assert_ok(PAPI_start(set));
    for (int i = 0; i < 100; i++) {
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, touch_ten, NULL), 0);
        for (int reads = 0; reads < 30; reads++) assert_ok(PAPI_read(set, values));
        pthread_join(thread, NULL);
    }
    assert_ok(PAPI_stop(set, values));
    assert_in_range(values[0], 1000, 1300 + 1000 * STRAY_FAULTS);
    assert_in_range(values[1], 1000, values[0]);
}

TEST(a_set_counts_from_exec_and_is_readable_after_exit) {
    int go[2], set = SET_OF("faults", "minor-faults");
    assert_int_equal(pipe(go), 0);
    pid_t child = fork();
    if (child == 0) {
        if (read(go[0], &(char){0}, 1) == 1) touch_pages(5000);
        execlp("true", "true", (char *)NULL);
        _exit(1);
    }
    assert_ok(PAPI_attach(set, (unsigned long)child));
    assert_ok(papillon_count_from_exec(set));
    assert_ok(PAPI_start(set));
    assert_int_equal(write(go[1], "", 1), 1);
    waitpid(child, NULL, 0);
    assert_ok(PAPI_stop(set, values));
    assert_in_range(values[0], 5, 1000);
    assert_in_range(values[1], 5, values[0]);
    close(go[0]), close(go[1]);
}

static volatile int overflows;

static void on_overflow(int set, void *address, long long vector, void *context) {
    (void)set, (void)address, (void)vector, (void)context;
    overflows++;
}

TEST(every_start_overflows_alike_and_neighbours_lose_nothing) {
    need_exact_faults();
    int set = SET_OF("minor-faults", "faults"), code;
    assert_ok(PAPI_event_name_to_code("faults", &code));
    assert_ok(PAPI_overflow(set, code, 100, 0, on_overflow));
    for (int round = 0; round < 4; round++) {
        overflows = 0;
        assert_ok(PAPI_start(set));
        touch_pages(2050); /* leaves half a period behind */
        assert_ok(PAPI_stop(set, values));
        if (round == 0) continue;
        assert_int_equal(overflows, 20);
        assert_faults(values[0], 2050);
        assert_faults(values[1], 2050);
    }
    touch_pages(500);
    assert_int_equal(overflows, 20);
}

TEST(descriptors_close_on_exec_and_a_set_is_small) {
    int warm = SET_OF("faults", "task-clock"), first = dup(0), before = count_open_descriptors();
    close(first);
    size_t heap = heap_in_use();
    int sets[20];
    for (size_t i = 0; i < COUNT(sets); i++) warm_up(sets[i] = SET_OF("faults", "task-clock"));
    assert_in_range(heap_in_use() - heap, 0, COUNT(sets) * 2048);
    assert_int_equal(fcntl(first, F_GETFD), FD_CLOEXEC);
    for (size_t i = 0; i < COUNT(sets); i++) assert_ok(PAPI_cleanup_eventset(sets[i]));
    assert_ok(PAPI_cleanup_eventset(warm));
    assert_int_equal(count_open_descriptors(), before - 3);
}

/* Returns the number that the set's first counter has. */
static int start_at_known_number(int *set, bool inherits) {
    *set = empty_set();
    if (inherits)
        assert_ok(
            PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {*set, PAPI_INHERIT_ALL}}));
    int number = dup(0);
    close(number);
    assert_ok(PAPI_start(ADD(*set, "faults")));
    return number;
}

TEST(a_file_with_a_counters_number_is_neither_counted_nor_closed) {
    static const uint64_t like_a_group[] = {1, 100, 0, 0, 0};
    static const char text[] = "some twenty-four bytes.\n";
    const struct {
        const void *bytes;
        size_t size;
    } files[] = {{like_a_group, sizeof like_a_group}, {text, 24}, {text, 16}, {text, 8}, {text, 0}};
    for (size_t i = 0; i < 2 * COUNT(files); i++) {
        int set, number = start_at_known_number(&set, i % 2);
        close(number);
        assert_int_equal(memfd_create("data", 0), number);
        assert_int_equal(pwrite(number, files[i / 2].bytes, files[i / 2].size, 0),
                         files[i / 2].size);
        assert_fails(PAPI_read(set, values), PAPI_ECLOST, "closed the descriptor");
        assert_returns(PAPI_stop(set, values), PAPI_ECLOST);
        warm_up(set);
        assert_ok(PAPI_cleanup_eventset(set));
        assert_int_equal(lseek(number, 0, SEEK_CUR), 0);
        assert_int_equal(close(number), 0);
    }
}

TEST(an_idle_set_leaves_the_new_owner_of_its_number_alone) {
    int set, number = start_at_known_number(&set, false);
    assert_ok(PAPI_stop(set, values));
    assert_int_equal(dup2(0, number), number);
    assert_ok(PAPI_cleanup_eventset(set));
    assert_int_equal(close(number), 0);
}

TEST(a_newer_set_with_the_same_number_is_not_the_older_one) {
    need_exact_faults();
    int older, newer, number = start_at_known_number(&older, false);
    close(number);
    assert_int_equal(start_at_known_number(&newer, false), number);
    assert_returns(PAPI_read(older, values), PAPI_ECLOST);
    assert_returns(PAPI_stop(older, values), PAPI_ECLOST);
    assert_ok(PAPI_cleanup_eventset(older));
    assert_ok(PAPI_reset(newer));
    touch_pages(100);
    assert_ok(PAPI_stop(newer, values));
    assert_in_range(values[0], 100, 110 + STRAY_FAULTS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PLAIN(clocks_and_faults_mix_in_any_order),
        KEPT(clocks_and_faults_mix_in_any_order),
        PLAIN(an_event_added_later_starts_from_zero),
        KEPT(an_event_added_later_starts_from_zero),
        PLAIN(context_switches_count_in_the_default_domain),
        PLAIN(the_domain_tells_the_kernels_faults_from_the_users),
        PLAIN(an_event_for_one_cpu_counts_only_there),
        PLAIN(breakpoints_count_accesses_until_the_registers_run_out),
        PLAIN(an_inherited_set_is_readable_while_threads_come_and_go),
        PLAIN(a_set_counts_from_exec_and_is_readable_after_exit),
        PLAIN(every_start_overflows_alike_and_neighbours_lose_nothing),
        KEPT(every_start_overflows_alike_and_neighbours_lose_nothing),
        PLAIN(descriptors_close_on_exec_and_a_set_is_small),
        PLAIN(a_file_with_a_counters_number_is_neither_counted_nor_closed),
        PLAIN(an_idle_set_leaves_the_new_owner_of_its_number_alone),
        KEPT(an_idle_set_leaves_the_new_owner_of_its_number_alone),
        PLAIN(a_newer_set_with_the_same_number_is_not_the_older_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
