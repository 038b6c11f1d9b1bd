/* Exact counts from the real kernel, in one thread and in many. */
#include "support/check.h"
#include "support/faults.h"
#include "support/named_set.h"
#include "support/places.h"
#include "support/workload.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

enum { THREADS = 8 };

TEST(each_region_gets_its_own_faults) {
    int set = create_fault_set();
    long long counts[6] = {0}, sum = 0;
    assert_ok(PAPI_start(set));
    for (int region = 0; region < 6; region++) {
        touch_pages(100 * region);
        PAPI_read(set, &counts[region]);
        PAPI_reset(set);
    }
    for (int round = 1; round <= 10; round++) {
        touch_pages(round);
        PAPI_accum(set, &sum);
    }
    for (int region = 0; region < 6; region++) assert_faults(counts[region], 100 * region);
    assert_faults(sum, 55);
}

TEST(five_hundred_restarts_count_only_their_own_faults) {
    int set = create_fault_set();
    for (int round = 0; round < 500; round++) {
        assert_faults(count_faults(set, round % 17), round % 17);
        touch_pages(3);
    }
}

TEST(a_thread_runs_several_sets_and_keeps_two_thousand) {
    int outer = create_fault_set(), inner = create_fault_set();
    long long total;
    assert_ok(PAPI_start(outer));
    touch_pages(10);
    long long part = count_faults(inner, 20);
    assert_ok(PAPI_stop(outer, &total));
    assert_faults(part, 20);
    assert_faults(total, 30);

    enum { SETS = 2000 };
    static int sets[SETS];
    if (!allow_descriptors(SETS + 100)) skip();
    for (int i = 0; i < SETS; i++) assert_true((sets[i] = create_fault_set()) >= 0);
    for (int i = 0; i < SETS; i += 50) assert_faults(count_faults(sets[i], i / 50), i / 50);
}

static pthread_barrier_t all_ready;

static void *count_own_amount(void *amount) {
    int set = create_fault_set();
    pthread_barrier_wait(&all_ready);
    *(long long *)amount = count_faults(set, *(long long *)amount);
    return NULL;
}

TEST(eight_unregistered_threads_each_count_their_own) {
    pthread_t threads[THREADS];
    long long amounts[THREADS];
    int descriptors = count_open_descriptors();
    pthread_barrier_init(&all_ready, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        amounts[i] = 300 * (i + 1);
        pthread_create(&threads[i], NULL, count_own_amount, &amounts[i]);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++) assert_faults(amounts[i], 300 * (i + 1));
    assert_int_equal(count_open_descriptors(), descriptors);
}

static unsigned long same_id(void) { return 7; }

static void *leave_a_set_running(void *found) {
    PAPI_get_thr_specific(PAPI_USR1_TLS, found);
    PAPI_set_thr_specific(PAPI_USR1_TLS, found);
    PAPI_start(create_fault_set());
    return NULL;
}

TEST(an_ended_thread_leaves_nothing_and_its_id_starts_clean) {
    create_fault_set();
    assert_ok(PAPI_thread_init(same_id));
    int descriptors = count_open_descriptors(), threads = 0;
    for (int round = 0; round < 50; round++) {
        pthread_t thread;
        void *found = &thread;
        pthread_create(&thread, NULL, leave_a_set_running, &found);
        pthread_join(thread, NULL);
        assert_null(found);
    }
    assert_int_equal(count_open_descriptors(), descriptors);
    assert_ok(PAPI_list_threads(NULL, &threads));
    assert_int_equal(threads, 1);
    assert_int_equal(PAPI_thread_id(), 7);
}

static atomic_int shared_set;

static void *work_and_end(void *unused) {
    int set = create_fault_set();
    PAPI_start(set);
    touch_pages(50);
    shared_set = set;
    return unused;
}

TEST(another_thread_may_watch_a_set_while_its_thread_ends) {
    create_fault_set();
    for (int round = 0; round < 100; round++) {
        pthread_t thread;
        long long count = 0;
        shared_set = PAPI_NULL;
        pthread_create(&thread, NULL, work_and_end, NULL);
        while (shared_set == PAPI_NULL) sched_yield();
        do {
            assert_ok(PAPI_read(shared_set, &count));
            assert_in_range(count, 50, 100 + STRAY_FAULTS);
        } while (pthread_tryjoin_np(thread, NULL) != 0);
    }
}

static void *reset_again_and_again(void *unused) {
    int set = create_fault_set();
    PAPI_start(set);
    shared_set = set;
    for (int round = 0; round < 20000; round++) {
        touch_pages(1);
        PAPI_reset(set);
    }
    return unused;
}

TEST(a_reset_in_another_thread_never_makes_a_read_negative) {
#ifdef __SANITIZE_THREAD__
    skip(); /* plugins write the baseline with plain stores */
#endif
    pthread_t thread;
    long long count, least = 0;
    shared_set = PAPI_NULL;
    pthread_create(&thread, NULL, reset_again_and_again, NULL);
    while (pthread_tryjoin_np(thread, NULL) != 0)
        if (PAPI_read(shared_set, &count) == PAPI_OK && count < least) least = count;
    assert_int_equal(least, 0);
}

static void *count_with_given_set(void *set) {
    create_fault_set();
    *(long long *)set = count_faults((int)*(long long *)set, 40);
    return NULL;
}

TEST(a_set_counts_the_thread_that_starts_it) {
    int set = create_fault_set();
    long long result = set;
    pthread_t thread;
    pthread_create(&thread, NULL, count_with_given_set, &result);
    pthread_join(thread, NULL);
    assert_faults(result, 40);
    assert_faults(count_faults(set, 9), 9);
}

static bool live_once(int code) {
    int set = PAPI_NULL;
    long long count;
    return !PAPI_create_eventset(&set) && !PAPI_add_event(set, code) && !PAPI_start(set) &&
           !PAPI_stop(set, &count) && !PAPI_cleanup_eventset(set) && !PAPI_destroy_eventset(&set) &&
           !PAPI_unregister_thread();
}

static void *hold_a_set(void *unused) {
    create_fault_set();
    pthread_barrier_wait(&all_ready);
    pthread_barrier_wait(&all_ready);
    return unused;
}

TEST(a_hundred_thousand_lives_of_a_set_leak_nothing) {
    /* The kernel rewrites its code as the first event of a kind opens and the last one closes. */
    pthread_t holder;
    pthread_barrier_init(&all_ready, NULL, 2);
    pthread_create(&holder, NULL, hold_a_set, NULL);
    pthread_barrier_wait(&all_ready);
    int code;
    assert_ok(PAPI_event_name_to_code("perf::PAGE-FAULTS", &code));
    for (int round = 0; round < 100; round++) assert_true(live_once(code));
    int descriptors = count_open_descriptors();
    size_t heap = heap_in_use();
    for (int round = 0; round < 100000; round++) assert_true(live_once(code));
    assert_int_equal(heap_in_use(), heap);
    assert_int_equal(count_open_descriptors(), descriptors);
    pthread_barrier_wait(&all_ready);
    pthread_join(holder, NULL);
}

static void *lock_and_end(void *unused) {
    PAPI_lock(PAPI_USR1_LOCK);
    return unused;
}

TEST(user_locks_never_hang) {
    pthread_t thread;
    pthread_create(&thread, NULL, lock_and_end, NULL);
    pthread_join(thread, NULL);
    assert_ok(PAPI_lock(PAPI_USR1_LOCK));
    assert_fails(PAPI_lock(PAPI_USR1_LOCK), PAPI_EINVAL, "already");
    assert_ok(PAPI_unlock(PAPI_USR1_LOCK));
#ifndef __SANITIZE_THREAD__ /* which reports the mistake itself */
    assert_fails(PAPI_unlock(PAPI_USR2_LOCK), PAPI_EINVAL, "does not hold");
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHUT_DOWN_AFTER(each_region_gets_its_own_faults),
        SHUT_DOWN_AFTER(five_hundred_restarts_count_only_their_own_faults),
        SHUT_DOWN_AFTER(a_thread_runs_several_sets_and_keeps_two_thousand),
        SHUT_DOWN_AFTER(eight_unregistered_threads_each_count_their_own),
        SHUT_DOWN_AFTER(an_ended_thread_leaves_nothing_and_its_id_starts_clean),
        SHUT_DOWN_AFTER(another_thread_may_watch_a_set_while_its_thread_ends),
        SHUT_DOWN_AFTER(a_reset_in_another_thread_never_makes_a_read_negative),
        SHUT_DOWN_AFTER(a_set_counts_the_thread_that_starts_it),
        SHUT_DOWN_AFTER(a_hundred_thousand_lives_of_a_set_leak_nothing),
        SHUT_DOWN_AFTER(user_locks_never_hang),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
