/* The perf_event component on the emulator's PMU, whose instruction count is exact. */
#include "support/child.h"
#include "support/faults.h"
#include "support/perf_sets.h"
#include "support/workload.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 50000, LOOP = 2 * ROUNDS, MOST_EXTRA = 150, GENERAL_COUNTERS = 6 };
#define assert_loops(value, loops)                                                                 \
    assert_in_range(value, (loops)*LOOP, (loops) * (LOOP + MOST_EXTRA))

static long long values[16];

/* Different names for the same event, so that each takes a counter. */
static const char *instructions(int number) {
    static char name[32];
    sprintf(name, "r%0*x", number + 1, 8);
    return name;
}

static int add_instructions(int set, int count) {
    for (int i = 0; i < count; i++) ADD(set, instructions(i));
    return set;
}

static void count_loop(int set) {
    int started = PAPI_start(set);
    run_instruction_loop(ROUNDS);
    int stopped = PAPI_stop(set, values);
    assert_ok(started);
    assert_ok(stopped);
}

static void read_until_mapped(int set) {
    for (int i = 0; i < 100; i++) assert_ok(PAPI_read(set, values));
}

TEST(a_loop_is_counted_exactly_at_every_start) {
    int set = SET_OF("PAPI_TOT_INS", "PAPI_TOT_CYC");
    for (int i = 0; i < 60; i++) {
        count_loop(set);
        assert_loops(values[0], 1);
        assert_in_range(values[1], LOOP, 2 * LOOP);
        run_instruction_loop(ROUNDS);
    }
}

TEST(reads_are_exact_before_and_after_the_pages_are_mapped) {
    int set = SET_OF("PAPI_TOT_INS", "PAPI_TOT_CYC");
    assert_ok(PAPI_start(set));
    for (int i = 0; i < 40; i++) {
        PAPI_reset(set);
        run_instruction_loop(ROUNDS);
        assert_ok(PAPI_read(set, values));
        assert_loops(values[0], 1);
    }
    long long sums[2] = {0};
    PAPI_reset(set);
    for (int i = 0; i < 10; i++) {
        run_instruction_loop(ROUNDS);
        PAPI_accum(set, sums);
    }
    assert_loops(sums[0], 10);
}

TEST(every_counter_is_read_without_the_kernel) {
    int set = ADD(add_instructions(empty_set(), GENERAL_COUNTERS - 1), "instructions:k", "cycles");
    assert_ok(PAPI_start(set));
    read_until_mapped(set);
    int without_kernel = 0;
    for (int round = 0; round < 10; round++) {
        PAPI_reset(set);
        run_instruction_loop(ROUNDS);
        assert_ok(PAPI_read(set, values));
        for (int i = 0; i < GENERAL_COUNTERS - 1; i++) assert_in_range(values[i], LOOP, LOOP + 300);
        assert_in_range(values[GENERAL_COUNTERS], LOOP, 2 * LOOP);
        without_kernel += values[GENERAL_COUNTERS - 1] == 0;
    }
    assert_in_range(without_kernel, 8, 10); /* but for a timer interrupt */
}

__attribute__((noinline)) static long long instructions_in_a_read(int set) {
    long long before;
    read_until_mapped(set);
    PAPI_read(set, &before);
    PAPI_read(set, values);
    return values[0] - before;
}

static pthread_barrier_t gate;

static void *hold_sets(void *unused) {
    for (int i = 0; i < 20; i++) PAPI_start(create_fault_set());
    pthread_barrier_wait(&gate);
    pthread_barrier_wait(&gate);
    return unused;
}

TEST(a_read_costs_the_same_among_many_threads_and_sets) {
    pthread_t threads[8];
    int set = SET_OF("instructions");
    assert_ok(PAPI_start(set));
    long long alone = instructions_in_a_read(set);
    pthread_barrier_init(&gate, NULL, COUNT(threads) + 1);
    for (size_t i = 0; i < COUNT(threads); i++) pthread_create(&threads[i], NULL, hold_sets, NULL);
    pthread_barrier_wait(&gate);
    for (int i = 0; i < 500; i++) empty_set();
    long long among_many = instructions_in_a_read(set);
    pthread_barrier_wait(&gate);
    for (size_t i = 0; i < COUNT(threads); i++) pthread_join(threads[i], NULL);
    assert_int_equal(among_many, alone);
}

TEST(a_count_goes_on_past_the_counters_32_bits) {
    enum { STEP = 1 << 29 };
    int set = SET_OF("instructions");
    assert_ok(PAPI_start(set));
    read_until_mapped(set);
    PAPI_reset(set);
    for (long long step = 1; step <= 9; step++) {
        /* Each of these is long in the guest's time, and short in the host's. */
        for (long i = 0; i < STEP / 1024; i++) __asm__ volatile(".rept 1022; nop; .endr");
        assert_ok(PAPI_read(set, values));
        assert_in_range(values[0], step * STEP, step * (STEP + 1000));
    }
}

TEST(clocks_faults_and_instructions_mix_in_any_order) {
    const char *names[] = {"task-clock", "faults", "instructions", "task-clock", "faults"};
    for (int first = 0; first < 3; first++) {
        int set = SET_OF(names[first], names[first + 1], names[first + 2]);
        for (int round = 0; round < 5; round++) {
            assert_ok(PAPI_start(set));
            touch_pages(20);
            run_instruction_loop(ROUNDS);
            assert_ok(PAPI_stop(set, values));
            if (round == 0) continue;
            assert_in_range(values[(3 - first) % 3], LOOP, 10 * LOOP);
            assert_int_equal(values[(4 - first) % 3], 20);
            assert_in_range(values[(5 - first) % 3], LOOP, LOOP + 1000);
        }
        assert_ok(PAPI_cleanup_eventset(set));
    }
}

static void *read_other_threads_set(void *set) {
    run_instruction_loop(10 * ROUNDS);
    return (void *)(long)PAPI_read(*(int *)set, values);
}

TEST(other_threads_and_children_leave_a_mapped_set_alone) {
    int set = SET_OF("instructions"), status;
    assert_ok(PAPI_start(set));
    read_until_mapped(set);
    PAPI_reset(set);
    run_instruction_loop(ROUNDS);
    pthread_t thread;
    void *result;
    assert_int_equal(pthread_create(&thread, NULL, read_other_threads_set, &set), 0);
    pthread_join(thread, &result);
    assert_null(result);
    assert_in_range(values[0], LOOP, 2 * LOOP);
    if (fork() == 0) {
        PAPI_read(set, values);
        PAPI_stop(set, values);
        PAPI_shutdown();
        _exit(0);
    }
    wait(&status);
    assert_int_equal(status, 0);
    PAPI_reset(set);
    run_instruction_loop(ROUNDS);
    assert_ok(PAPI_stop(set, values));
    assert_loops(values[0], 1);
}

TEST(a_full_set_refuses_another_event_and_still_counts) {
    int set = add_instructions(empty_set(), GENERAL_COUNTERS);
    assert_fails(PAPI_add_named_event(set, "instructions"), PAPI_ECNFLCT, "no counter is left");
    count_loop(set);
    for (int i = 0; i < GENERAL_COUNTERS; i++) assert_loops(values[i], 1);

    assert_ok(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}));
    assert_fails(PAPI_add_named_event(set, "instructions"), PAPI_ECNFLCT, "no counter is left");
    count_loop(set);
    for (int i = 0; i < GENERAL_COUNTERS; i++) assert_loops(values[i], 1);
}

TEST(a_set_that_gets_no_counters_says_so) {
    int first = add_instructions(empty_set(), 4), second = add_instructions(empty_set(), 4);
    assert_ok(PAPI_start(first));
    int result = PAPI_start(second);
    assert_fails(result ? result : PAPI_stop(second, values), PAPI_ECNFLCT,
                 "did not get its counters");
    assert_ok(PAPI_stop(first, values));
    for (int i = 0; i < 6; i++) {
        count_loop(i % 2 ? first : second);
        assert_loops(values[3], 1);
    }
}

static void loop_when_told(void) {
    raise(SIGSTOP);
    run_instruction_loop(ROUNDS);
}

/* A set on the whole CPU takes its counters first, as the NMI watchdog does. */
static int count_a_child_to_its_end(bool inherit, int taken) {
    int set = add_instructions(empty_set(), 4), rival = add_instructions(empty_set(), taken);
    assert_ok(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, inherit}}));
    if (inherit) assert_ok(PAPI_start(set));
    pid_t child = child_start(loop_when_told);
    waitpid(child, NULL, WUNTRACED);
    if (!inherit) assert_ok(PAPI_attach(set, (unsigned long)child));
    assert_ok(PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){.cpu = {rival, 0}}));
    assert_ok(PAPI_start(rival));
    if (!inherit) assert_ok(PAPI_start(set));
    kill(child, SIGCONT);
    assert_int_equal(child_wait(child), 0);
    assert_ok(PAPI_stop(rival, values));
    return PAPI_stop(set, values);
}

TEST(a_child_that_got_no_counters_is_reported_after_its_end) {
    for (int inherit = 0; inherit < 2; inherit++) {
        assert_ok(count_a_child_to_its_end(inherit, 2));
        assert_in_range(values[3], LOOP, 10 * LOOP);
        assert_fails(count_a_child_to_its_end(inherit, 3), PAPI_ECNFLCT,
                     "did not get its counters");
    }
}

TEST(multiplexed_counts_are_scaled_for_each_region) {
    enum { EVENTS = 10, LONG_LOOP = 100000000 };
    int set = empty_set();
    assert_ok(PAPI_set_multiplex(set));
    assert_ok(PAPI_start(add_instructions(set, EVENTS)));
    for (int region = 0; region < 2; region++) {
        assert_ok(PAPI_reset(set));
        for (long i = 0; i < LONG_LOOP / 1000; i++) __asm__ volatile(".rept 998; nop; .endr");
        assert_ok(PAPI_read(set, values));
        for (int i = 0; i < EVENTS; i++)
            assert_in_range(values[i], LONG_LOOP * 0.98, LONG_LOOP * 1.02);
        read_until_mapped(set);
    }
}

static volatile int overflows;

static void read_in_handler(int set, void *address, long long vector, void *context) {
    (void)address, (void)vector, (void)context;
    long long seen[2];
    overflows += PAPI_read(set, seen) == PAPI_OK;
}

/* The emulator's cycles are its instructions, and only they interrupt on time. */
TEST(overflows_come_at_the_threshold) {
    int set = SET_OF("PAPI_TOT_CYC", "PAPI_TOT_INS");
    assert_ok(PAPI_overflow(set, PAPI_TOT_CYC, LOOP, 0, read_in_handler));
    for (int round = 0; round < 2; round++) {
        overflows = 0;
        assert_ok(PAPI_start(set));
        run_instruction_loop(40 * ROUNDS + ROUNDS / 2);
        assert_ok(PAPI_stop(set, values));
        assert_in_range(overflows, 39, 41);
        assert_in_range(values[0], 40 * LOOP + LOOP / 2, 41 * LOOP);
        assert_in_range(values[1], 40 * LOOP + LOOP / 2, 42 * LOOP);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PLAIN(a_loop_is_counted_exactly_at_every_start),
        KEPT(a_loop_is_counted_exactly_at_every_start),
        PLAIN(reads_are_exact_before_and_after_the_pages_are_mapped),
        PLAIN(every_counter_is_read_without_the_kernel),
        PLAIN(a_read_costs_the_same_among_many_threads_and_sets),
        PLAIN(a_count_goes_on_past_the_counters_32_bits),
        PLAIN(clocks_faults_and_instructions_mix_in_any_order),
        PLAIN(other_threads_and_children_leave_a_mapped_set_alone),
        PLAIN(a_full_set_refuses_another_event_and_still_counts),
        PLAIN(a_set_that_gets_no_counters_says_so),
        KEPT(a_set_that_gets_no_counters_says_so),
        PLAIN(a_child_that_got_no_counters_is_reported_after_its_end),
        PLAIN(multiplexed_counts_are_scaled_for_each_region),
        PLAIN(overflows_come_at_the_threshold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
