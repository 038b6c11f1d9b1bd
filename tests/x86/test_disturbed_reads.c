/* Each reader in user space against read(), while a timer's signal cuts into it to sleep, to move
 * the thread to the other CPU, or to read the set itself. Another thread's PAPI_read is the read().
 * Models: icelake-sp alderlake zen4
 * Boot: GUEST_CPUS=2 */
#include "support/workload.h"
#include "x86/counting.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

enum { MOST = 12, CHECKS = 40, READS = 1500, MOST_STEP = 50000, THRESHOLD = 200000 };

static int watched;
static size_t event_count;
static volatile unsigned disturbances, failed_in_handler, overflows;

static void disturb(int number) {
    (void)number;
    long long values[MOST];
    unsigned turn = disturbances++;
    if (turn % 4 == 0) usleep(1);
    if (turn % 4 == 1) failed_in_handler += PAPI_read(watched, values) != PAPI_OK;
    if (turn % 4 >= 2) move_to_cpu((turn / 4 + turn) % 2);
}

static void set_timer(long microseconds) {
    struct timeval period = {.tv_usec = microseconds};
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = disturb, .sa_flags = SA_RESTART}, NULL);
    assert_int_equal(setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL), 0);
}

static sem_t asked, answered;
static long long kernels[MOST];
static int kernels_result;

static void *answer(void *unused) {
    for (int i = 0; i < CHECKS; i++) {
        while (sem_wait(&asked) != 0) continue;
        kernels_result = PAPI_read(watched, kernels);
        sem_post(&answered);
    }
    return unused;
}

static pthread_t start_answering(void) {
    pthread_t thread;
    sigset_t all, before;
    sigfillset(&all);
    sem_init(&asked, 0, 0);
    sem_init(&answered, 0, 0);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    assert_int_equal(pthread_create(&thread, NULL, answer, NULL), 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return thread;
}

/* Estimates may also fall, by a part of their size. */
static void assert_follows(long long *last, const long long *values, double tolerance) {
    for (size_t i = 0; i < event_count; i++) {
        long long slack = (long long)(tolerance * (double)last[i]), step = values[i] - last[i];
        require(step >= -slack && step <= MOST_STEP + slack, "event %zu went from %lld to %lld", i,
                last[i], values[i]);
        last[i] = values[i];
    }
}

/* A nanosecond is an instruction, and a read by the kernel takes over 1,200 for each group. */
static long long fastest_read(int set) {
    long long values[MOST], fastest = INT64_MAX;
    for (int i = 0; i < 300; i++) {
        long long began = PAPI_get_real_nsec();
        assert_ok(PAPI_read(set, values));
        long long took = PAPI_get_real_nsec() - began;
        if (took < fastest) fastest = took;
    }
    return fastest;
}

static void compare_with_kernel(int set, double tolerance) {
    long long last[MOST], values[MOST];
    watched = set;
    event_count = (size_t)PAPI_num_events(set);
    disturbances = failed_in_handler = 0;
    pthread_t thread = start_answering();
    assert_ok(PAPI_start(set));
    run_millions(tolerance > 0 ? 100 : 1);
    fastest_read(set);
    assert_ok(PAPI_read(set, last));
    set_timer(97);
    for (int check = 0; check < CHECKS; check++) {
        for (int i = 0; i < (tolerance > 0 ? READS / 5 : READS); i++) {
            assert_ok(PAPI_read(set, values));
            assert_follows(last, values, tolerance);
        }
        sem_post(&asked);
        while (sem_wait(&answered) != 0) continue;
        assert_ok(kernels_result);
        assert_follows(last, kernels, tolerance);
    }
    set_timer(0);
    pthread_join(thread, NULL);
    assert_true(disturbances > 50);
    assert_int_equal(failed_in_handler, 0);
}

static int raw_events(int set, const char *format, int count) {
    for (int i = 1; i <= count; i++) {
        char name[64];
        snprintf(name, sizeof name, format, i);
        guest_set_rate(EVERY_CPU, 0x9a | (unsigned)i << 8, 1 + i % 3);
        ADD(set, name);
    }
    return set;
}

TEST(plain_counts) {
    int set = raw_events(SET_OF("PAPI_TOT_INS", "PAPI_TOT_CYC"), "r%x9a", 2);
    compare_with_kernel(set, 0);
    assert_in_range(fastest_read(set), 1, 1000);
}

/* The seventh counter does not exist on an E-core, where rdpmc for it would trap. */
TEST(counters_that_only_one_kind_of_core_has) {
    if (!is_hybrid()) skip();
    compare_with_kernel(raw_events(SET_OF("PAPI_TOT_INS"), "cpu_core/event=0x9a,umask=%d/", 7), 0);
}

static int start_with_a_sum(void **state) {
    write_file("./events.csv", "EVENT,SUM,DERIVED_INFIX,4*N0+N1,PAPI_TOT_INS,r19a\n");
    setenv("PAPI_USER_EVENTS_FILE", "events.csv", 1);
    return start_on_first_cpu(state) || unsetenv("PAPI_USER_EVENTS_FILE");
}

TEST(a_weighted_sum) {
    int set = ADD(raw_events(SET_OF("PAPI_TOT_INS"), "r%x9a", 1), "SUM");
    compare_with_kernel(set, 0);
    assert_int_equal(kernels[2], 4 * kernels[0] + kernels[1]);
    assert_in_range(fastest_read(set), 1, 1000);
}

TEST(events_that_take_turns) {
    int set = empty_set();
    assert_ok(PAPI_set_multiplex(set));
    compare_with_kernel(raw_events(set, "r%x9a", MOST), 0.005);
    if (!is_hybrid()) assert_in_range(fastest_read(set), 1, 3000);
}

static void count_overflow(int set, void *address, long long vector, void *context) {
    (void)address, (void)vector, (void)context;
    long long values[MOST];
    overflows += PAPI_read(set, values) == PAPI_OK;
}

TEST(an_event_that_overflows) {
    int set = SET_OF("PAPI_TOT_INS", "PAPI_TOT_CYC");
    long long values[2];
    assert_ok(PAPI_overflow(set, PAPI_TOT_INS, THRESHOLD, 0, count_overflow));
    compare_with_kernel(set, 0);
    if (!is_hybrid()) assert_in_range(fastest_read(set), 1, 500);
    assert_ok(PAPI_stop(set, values));
    assert_near(overflows, (double)values[0] / THRESHOLD, 2, "the number of overflows");
}

static void allow_rdpmc(const char *setting) {
    static const char *const files[] = {"/sys/devices/cpu/rdpmc", "/sys/devices/cpu_core/rdpmc"};
    write_file(files[is_hybrid()], setting);
}

/* The library has started by now, so only the pages tell it. */
TEST(where_rdpmc_is_denied_the_kernel_reads) {
    allow_rdpmc("0");
    int set = SET_OF("PAPI_TOT_INS", "PAPI_TOT_CYC");
    long long values[2];
    assert_ok(PAPI_start(set));
    long long fastest = fastest_read(set);
    assert_ok(PAPI_reset(set));
    run_millions(1);
    assert_ok(PAPI_read(set, values));
    assert_ok(PAPI_stop(set, NULL));
    discard(set);
    allow_rdpmc("1");
    assert_true(fastest > 1000);
    assert_in_range(values[0], 1000000, 1002000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_GUEST(plain_counts),
        IN_GUEST(counters_that_only_one_kind_of_core_has),
        cmocka_unit_test_setup_teardown(a_weighted_sum, start_with_a_sum, end_library),
        IN_GUEST(events_that_take_turns),
        IN_GUEST(an_event_that_overflows),
        IN_GUEST(where_rdpmc_is_denied_the_kernel_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
