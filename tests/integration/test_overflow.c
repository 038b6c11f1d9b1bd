#include "support/check.h"
#include "support/child.h"
#include "support/faults.h"
#include "support/named_set.h"
#include "support/workload.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>

static __thread struct {
    int calls[3], failures;
    long long last_count;
} seen;

static void handler(int set, void *address, long long vector, void *context) {
    int position, count = 1;
    long long counts[3];
    if (!address || !context || PAPI_get_overflow_event_index(set, vector, &position, &count) ||
        count != 1 || PAPI_read(set, counts) || counts[0] < seen.last_count) {
        seen.failures++;
        return;
    }
    seen.calls[position]++;
    seen.last_count = counts[0];
    errno = EILSEQ;
}

static int code_named(const char *name) {
    int code = 0;
    PAPI_event_name_to_code(name, &code);
    return code;
}

#define FAULTS code_named("perf::PAGE-FAULTS")
#define MINOR_FAULTS code_named("perf::MINOR-FAULTS")

static void run(int set, long pages, long long *counts) {
    memset(&seen, 0, sizeof seen);
    assert_ok(PAPI_start(set));
    errno = 0;
    touch_pages(pages);
    int error = errno;
    assert_ok(PAPI_stop(set, counts));
    assert_int_not_equal(error, EILSEQ);
    assert_int_equal(seen.failures, 0);
}

TEST(every_start_gives_the_same_calls_and_a_neighbour_loses_nothing) {
    int set = create_fault_set(), flags;
    long long counts[2];
    assert_ok(PAPI_add_event(set, MINOR_FAULTS));
    assert_ok(PAPI_overflow(set, FAULTS, 100, 0, handler));
    assert_ok(PAPI_state(set, &flags));
    assert_int_equal(flags, PAPI_STOPPED | PAPI_OVERFLOWING);
    for (int round = 0; round < 3; round++) {
        run(set, 20000 + 30 * round, counts);
        assert_in_range(seen.calls[0], 199, 201);
        assert_in_range(counts[1] - 30 * round, 20000, 20010 + STRAY_FAULTS);
    }
    assert_ok(PAPI_overflow(set, FAULTS, 0, 0, NULL));
    run(set, 500, counts);
    assert_int_equal(seen.calls[0], 0);
    assert_faults(counts[0], 500);
    assert_fails(PAPI_overflow(set, FAULTS, 0, 0, NULL), PAPI_EINVAL, "nothing to switch off");
}

TEST(two_events_overflow_at_their_own_rates_and_follow_a_removal) {
    int set = create_fault_set();
    long long counts[2];
    assert_ok(PAPI_add_event(set, MINOR_FAULTS));
    assert_ok(PAPI_overflow(set, FAULTS, 100, 0, handler));
    assert_ok(PAPI_overflow(set, MINOR_FAULTS, 250, 0, handler));
#ifdef __SANITIZE_THREAD__
    skip(); /* it keeps only one of two signals that arrive together */
#endif
    run(set, 5050, counts);
    assert_in_range(seen.calls[0], 49, 51);
    assert_in_range(seen.calls[1], 19, 21);
    assert_ok(PAPI_remove_event(set, FAULTS));
    run(set, 5050, counts);
    assert_in_range(seen.calls[0], 19, 21);
}

static void *overflow_in_thread(void *pages) {
    int set = create_fault_set();
    PAPI_overflow(set, FAULTS, 100, 0, handler);
    count_faults(set, *(long *)pages);
    *(long *)pages = seen.failures ? -1 : seen.calls[0];
    PAPI_start(set);
    return NULL;
}

TEST(each_thread_gets_its_own_calls) {
    pthread_t threads[4];
    long amounts[4];
    for (int i = 0; i < 4; i++) {
        amounts[i] = 1000 * (i + 1) + 20;
        pthread_create(&threads[i], NULL, overflow_in_thread, &amounts[i]);
    }
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < 4; i++) assert_int_equal(amounts[i], 10 * (i + 1));
}

TEST(software_overflow_catches_up_at_each_tick) {
    int set = create_fault_set();
    long long count;
    assert_ok(PAPI_overflow(set, FAULTS, 500, PAPI_OVERFLOW_FORCE_SW, handler));
    memset(&seen, 0, sizeof seen);
    assert_ok(PAPI_start(set));
    for (int part = 0; part < 10; part++) {
        touch_pages(510);
        for (int wait = 0; wait < 500 && seen.calls[0] <= part; wait++) spin_milliseconds(1);
    }
    assert_ok(PAPI_stop(set, &count));
    assert_int_equal(seen.calls[0], 10);
    assert_int_equal(seen.failures, 0);
}

static void restart(int set, void *address, long long vector, void *context) {
    (void)address, (void)vector, (void)context;
    seen.failures += PAPI_stop(set, NULL) != PAPI_OK || PAPI_start(set) != PAPI_OK;
    seen.calls[0]++;
}

TEST(a_handler_may_stop_and_start_its_set) {
    int set = create_fault_set();
    long long count;
    assert_ok(PAPI_overflow(set, FAULTS, 100, 0, restart));
    run(set, 2050, &count);
    assert_in_range(seen.calls[0], 20, 21);
}

TEST(a_profile_puts_each_sample_at_the_code_that_faults) {
    static unsigned buckets[256], elsewhere;
    static unsigned short nearly_full = USHRT_MAX - 2;
    int set = create_fault_set(), flags;
    PAPI_sprofil_t regions[] = {{&elsewhere, 1, NULL, 2},
                                {buckets, sizeof buckets, (vptr_t)touch_pages, 65536}};
    assert_ok(PAPI_sprofil(regions, 2, set, FAULTS, 10, PAPI_PROFIL_BUCKET_32));
    assert_ok(PAPI_state(set, &flags));
    assert_true(flags & PAPI_PROFILING);
    count_faults(set, 3005);
    unsigned most = 0;
    for (size_t i = 0; i < COUNT(buckets); i++) most = buckets[i] > most ? buckets[i] : most;
    assert_in_range(most, 298, 301);
    assert_in_range(elsewhere, 0, 2 + STRAY_FAULTS / 10);

    assert_ok(PAPI_profil(&nearly_full, 2, NULL, 2, set, FAULTS, 10, PAPI_PROFIL_POSIX));
    count_faults(set, 100);
    assert_int_equal(nearly_full, USHRT_MAX);
    assert_fails(PAPI_profil(buckets, 4, NULL, 2, set, FAULTS, 10, PAPI_PROFIL_BUCKET_64),
                 PAPI_EINVAL, "no room");
    assert_ok(PAPI_profil(NULL, 0, NULL, 0, set, FAULTS, 0, 0));
    assert_ok(PAPI_cleanup_eventset(set));
    assert_fails(PAPI_profil(buckets, 4, NULL, 2, set, FAULTS, 10, 0), PAPI_ENOEVNT, "empty");
}

static void overflow_with_signals_blocked(void) {
    int set = create_fault_set();
    long long count;
    sigset_t all, before;
    sigfillset(&all);
    setrlimit(RLIMIT_SIGPENDING, &(struct rlimit){50, 50});
    child_needs(PAPI_overflow(set, FAULTS, 2, 0, handler) == PAPI_OK && PAPI_start(set) == PAPI_OK);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    touch_pages(1000);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    child_needs(PAPI_stop(set, &count) == PAPI_OK && count >= 1000);
}

TEST(a_full_queue_of_signals_does_not_end_the_process) {
    assert_true(succeeds_in_child(overflow_with_signals_blocked));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHUT_DOWN_AFTER(every_start_gives_the_same_calls_and_a_neighbour_loses_nothing),
        SHUT_DOWN_AFTER(two_events_overflow_at_their_own_rates_and_follow_a_removal),
        SHUT_DOWN_AFTER(each_thread_gets_its_own_calls),
        SHUT_DOWN_AFTER(software_overflow_catches_up_at_each_tick),
        SHUT_DOWN_AFTER(a_handler_may_stop_and_start_its_set),
        cmocka_unit_test(a_full_queue_of_signals_does_not_end_the_process),
        SHUT_DOWN_AFTER(a_profile_puts_each_sample_at_the_code_that_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
