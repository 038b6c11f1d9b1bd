/* Calls that overlap with each other, with signals, with forks and with cancellation. */
#include "support/check.h"
#include "support/child.h"
#include "support/faults.h"
#include "support/named_set.h"
#include "support/workload.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

enum { THREADS = 8, PROCESSES = STRAY_FAULTS ? 20 : 200 };

static pthread_barrier_t all_ready;

static void in_eight_threads(void *(*work)(void *)) {
    pthread_t threads[THREADS];
    pthread_barrier_init(&all_ready, NULL, THREADS);
    for (long i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, (void *)i);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static void *init_and_add_the_same_names(void *number) {
    static const char *const names[] = {"perf::PAGE-FAULTS", "minor-faults", "perf::TASK-CLOCK"};
    static atomic_int agreed[COUNT(names)];
    int set = PAPI_NULL, codes[COUNT(names)], count = COUNT(names);
    pthread_barrier_wait(&all_ready);
    child_needs(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    pthread_barrier_wait(&all_ready);
    child_needs(PAPI_create_eventset(&set) == PAPI_OK);
    for (int i = 0; i < count; i++) child_needs(PAPI_add_named_event(set, names[i]) == PAPI_OK);
    child_needs(PAPI_list_events(set, codes, &count) == PAPI_OK);
    for (int i = 0; i < count; i++) {
        int other = atomic_exchange(&agreed[i], codes[i]);
        child_needs(other == 0 || other == codes[i]);
    }
    long pages = 20 + (long)number;
    count_faults(set, 1);
    child_needs(is_count_of(count_faults(set, pages), pages));
    return NULL;
}

static void race_from_the_start(void) { in_eight_threads(init_and_add_the_same_names); }

/* It runs first, while this process has not loaded a plugin. */
TEST(eight_threads_start_at_once_in_hundreds_of_fresh_processes) {
    for (int process = 0; process < PROCESSES; process++)
        assert_true(succeeds_in_child(race_from_the_start));
}

static void *init_look_up_and_shut_down(void *unused) {
    pthread_barrier_wait(&all_ready);
    for (int round = 0; round < 30; round++) {
        child_needs(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
        int set = PAPI_NULL, result = PAPI_create_eventset(&set);
        if (result == PAPI_OK) result = PAPI_add_named_event(set, "perf::PAGE-FAULTS");
        child_needs(result == PAPI_OK || result == PAPI_ENOINIT || result == PAPI_ENOEVST);
        PAPI_shutdown();
    }
    return unused;
}

static void race_to_shut_down(void) { in_eight_threads(init_look_up_and_shut_down); }

TEST(eight_threads_init_and_shut_down_at_once) {
    assert_true(succeeds_in_child(race_to_shut_down));
}

static void use_every_kind_of_call(void) {
    int set = create_fault_set();
    long long count = 0;
    child_needs(set >= 0 && PAPI_start(set) == PAPI_OK && PAPI_read(set, &count) == PAPI_OK);
    child_needs(PAPI_accum(set, &count) == PAPI_OK && PAPI_reset(set) == PAPI_OK);
    child_needs(PAPI_stop(set, &count) == PAPI_OK);
    child_needs(PAPI_query_named_event("perf::PAGE-FAULT5") == PAPI_ENOEVNT);
    child_needs(PAPI_cleanup_eventset(set) == PAPI_OK && PAPI_destroy_eventset(&set) == PAPI_OK);
}

static int sampled_set;
static volatile sig_atomic_t samples;

static void sample(int signal_number) {
    static long long last;
    long long count, ignored;
    child_needs(signal_number && PAPI_read(sampled_set, &count) == PAPI_OK && count >= last);
    last = count;
    samples++;
    /* The newest sets are the ones being worked on. */
    for (int set = sampled_set + 1; set < sampled_set + 300; set += 1 + samples % 7)
        PAPI_read(set, &ignored);
}

/* The signal comes a little later in each round. */
static void interrupt(void (*work)(void), void (*handler)(int), long rounds) {
    sampled_set = create_fault_set();
    child_needs(PAPI_start(sampled_set) == PAPI_OK);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler}, NULL);
    timer_t timer;
    timer_create(CLOCK_MONOTONIC,
                 &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1}, &timer);
    for (long round = 0; round < rounds; round++) {
        long delay = 1000 + 150000 * round / rounds;
        timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = delay}, NULL);
        work();
    }
    timer_delete(timer);
}

static void work_under_a_storm_of_signals(void) {
    interrupt(use_every_kind_of_call, sample, 1500);
    child_needs(samples > 100);
}

TEST(a_handler_reads_during_any_call) {
    assert_true(succeeds_in_child(work_under_a_storm_of_signals));
}

static volatile sig_atomic_t children_return, is_child;

static void fork_and_wait(int signal_number) {
    int saved_errno = errno;
    pid_t child = fork();
    if (child == 0 && !children_return)
        _exit(PAPI_stop(sampled_set, (long long[1]){0}) != PAPI_ECLOST);
    is_child = child == 0;
    child_needs(signal_number && (is_child || child_wait(child) == 0));
    samples++;
    errno = saved_errno;
}

static void edit_a_set(void) {
    int set = create_fault_set();
    child_needs(set >= 0 && PAPI_add_named_event(set, "minor-faults") == PAPI_OK);
    child_needs(PAPI_remove_named_event(set, "minor-faults") == PAPI_OK);
    child_needs(PAPI_add_named_event(set, "task-clock") == PAPI_OK);
    if (is_child) { /* it must count itself, and not its parent */
        long long count;
        child_needs(PAPI_read(sampled_set, &count) == PAPI_ECLOST);
        _exit(count_faults(set, 30) < 30);
    }
    child_needs(PAPI_cleanup_eventset(set) == PAPI_OK && PAPI_destroy_eventset(&set) == PAPI_OK);
    if (is_child) _exit(0);
}

static void fork_in_handlers(void) {
    long long count;
    interrupt(children_return ? edit_a_set : use_every_kind_of_call, fork_and_wait, 120);
    if (is_child) return;
    child_needs(samples > 10 && PAPI_reset(sampled_set) == PAPI_OK);
    touch_pages(500);
    child_needs(PAPI_stop(sampled_set, &count) == PAPI_OK && count >= 500 && count < 520);
}

TEST(a_handler_forks_during_any_call) {
    if (STRAY_FAULTS) skip(); /* the sanitizers take their allocator's locks in a fork */
    for (children_return = 0; children_return < 2; children_return++)
        assert_true(succeeds_in_child(fork_in_handlers));
}

static atomic_bool finished;

static void *keep_working(void *unused) {
    while (!finished) {
        use_every_kind_of_call();
        pthread_testcancel();
    }
    return unused;
}

static void count_again(void) {
    if (getpid() % 2) PAPI_shutdown();
    child_needs(is_count_of(count_faults(create_fault_set(), 30), 30));
}

TEST(a_child_forked_during_any_call_can_count) {
#ifdef __SANITIZE_ADDRESS__
    skip(); /* its allocator's locks are not renewed in a child */
#endif
    pthread_t workers[2];
    finished = false;
    for (int i = 0; i < 2; i++) pthread_create(&workers[i], NULL, keep_working, NULL);
    int failures = 0;
    for (int process = 0; process < PROCESSES / 2; process++)
        failures += !succeeds_in_child(count_again);
    finished = true;
    for (int i = 0; i < 2; i++) pthread_join(workers[i], NULL);
    assert_int_equal(failures, 0);
}

static void *read_a_multiplexed_set(void *others) {
    int set = others ? *(int *)others : create_fault_set();
    child_needs(others || (PAPI_set_multiplex(set) == PAPI_OK && PAPI_start(set) == PAPI_OK));
    for (long long count;; pthread_testcancel()) PAPI_read(set, &count);
    return NULL;
}

static void cancel_after(unsigned microseconds, void *(*work)(void *), void *argument) {
    pthread_t worker;
    pthread_create(&worker, NULL, work, argument);
    usleep(microseconds);
    pthread_cancel(worker);
    pthread_join(worker, NULL);
}

static void *have_readers_cancelled(void *unused) {
    int set = create_fault_set();
    child_needs(PAPI_start(set) == PAPI_OK);
    for (int round = 0; round < 8; round++)
        cancel_after(1000, read_a_multiplexed_set, round % 2 ? &set : NULL);
    return unused;
}

static void cancel_workers(void) {
    finished = false;
    for (unsigned round = 0; round < 50; round++) cancel_after(20 * round, keep_working, NULL);
    pthread_t owner;
    pthread_create(&owner, NULL, have_readers_cancelled, NULL);
    pthread_join(owner, NULL);
    count_again();
}

TEST(a_cancelled_thread_leaves_nothing_to_wait_for) {
    if (STRAY_FAULTS) skip(); /* the sanitizers lose track of a cancelled thread's stack */
    assert_true(succeeds_in_child(cancel_workers));
}

static int collected_set;
static atomic_bool has_started;

static void *start_and_end(void *unused) {
    child_needs(PAPI_start(collected_set) == PAPI_OK);
    has_started = true;
    return unused;
}

/* The stop comes a little later in each round. */
static void stop_as_threads_end(void) {
    mallopt(M_PERTURB, 0xa5);
    collected_set = create_fault_set();
    for (int round = 0; round < 10 * PROCESSES; round++) {
        pthread_t worker;
        long long count;
        has_started = false;
        pthread_create(&worker, NULL, start_and_end, NULL);
        while (!has_started) sched_yield();
        for (volatile int delay = 0; delay < 3 * round; delay++) continue;
        child_needs(PAPI_stop(collected_set, &count) == PAPI_OK && count >= 0);
        pthread_join(worker, NULL);
    }
}

TEST(a_stop_that_meets_the_counted_threads_end_succeeds) {
    assert_true(succeeds_in_child(stop_as_threads_end));
}

static void reset_sampled_set(int signal_number) {
    child_needs(signal_number && PAPI_reset(sampled_set) == PAPI_OK);
    samples++;
}

static void reset_on_overflow(int set, void *address, long long vector, void *context) {
    child_needs(set == sampled_set && address && context);
    reset_sampled_set((int)vector);
}

static void read_while_handlers_reset(void) {
    sampled_set = create_fault_set();
    int clock;
    child_needs(PAPI_event_name_to_code("perf::TASK-CLOCK", &clock) == PAPI_OK);
    child_needs(PAPI_add_event(sampled_set, clock) == PAPI_OK);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = reset_sampled_set}, NULL);
    for (int overflows = 0; overflows < 2; overflows++) {
        struct timeval period = {.tv_usec = overflows ? 0 : 200};
        setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
        child_needs(!overflows || !PAPI_overflow(sampled_set, clock, 200000, 0, reset_on_overflow));
        child_needs(PAPI_start(sampled_set) == PAPI_OK);
        for (samples = 0; samples < PROCESSES;) {
            long long sums[2] = {0}, values[2];
            child_needs(PAPI_accum(sampled_set, sums) == PAPI_OK && sums[1] >= 0);
            child_needs(PAPI_read(sampled_set, values) == PAPI_OK && values[1] >= 0);
        }
        child_needs(PAPI_stop(sampled_set, NULL) == PAPI_OK);
    }
}

TEST(no_count_is_negative_when_a_handler_resets_the_set) {
    assert_true(succeeds_in_child(read_while_handlers_reset));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_threads_start_at_once_in_hundreds_of_fresh_processes),
        cmocka_unit_test(eight_threads_init_and_shut_down_at_once),
        cmocka_unit_test(a_handler_reads_during_any_call),
        cmocka_unit_test(a_handler_forks_during_any_call),
        SHUT_DOWN_AFTER(a_child_forked_during_any_call_can_count),
        cmocka_unit_test(a_cancelled_thread_leaves_nothing_to_wait_for),
        cmocka_unit_test(a_stop_that_meets_the_counted_threads_end_succeeds),
        cmocka_unit_test(no_count_is_negative_when_a_handler_resets_the_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
