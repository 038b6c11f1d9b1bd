/* Two threads on one set, each held at the worst moment by a hook in the fake plugin. */
#include "support/check.h"
#include "support/fake_machine.h"
#include "support/named_set.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static int set, result, sets_open_in_hook;
static long long value;
static sem_t is_started, may_end, is_in_plugin;

/* Gives the other thread time to do what it must not. */
static void linger(void) {
    sem_post(&is_in_plugin);
    usleep(20000);
    sets_open_in_hook = fake->open_sets;
}

static void *start_and_end(void *unused) {
    result = PAPI_start(set);
    fake->totals[0] += 5;
    sem_post(&is_started);
    sem_wait(&may_end);
    return unused;
}

static pthread_t start_on_a_thread(const char *options) {
    pthread_t thread;
    start_fake(options);
    sem_init(&is_started, 0, 0), sem_init(&may_end, 0, 0), sem_init(&is_in_plugin, 0, 0);
    set = set_of("C0");
    pthread_create(&thread, NULL, start_and_end, NULL);
    sem_wait(&is_started);
    assert_ok(result);
    return thread;
}

static void let_the_thread_end(void) {
    sem_post(&may_end);
    linger();
}

TEST(a_thread_that_ends_during_a_stop_waits_for_it) {
    pthread_t thread = start_on_a_thread("shortcut: yes");
    fake->in_read = let_the_thread_end;
    assert_ok(PAPI_stop(set, &value));
    pthread_join(thread, NULL);
    assert_true(value == 5 && sets_open_in_hook == 1 && fake->open_sets == 0);
    assert_returns(PAPI_stop(set, &value), PAPI_ENOTRUN);
}

TEST(a_stop_during_the_threads_end_gets_its_counts) {
    pthread_t thread = start_on_a_thread("still: yes");
    fake->in_read = linger;
    sem_post(&may_end);
    sem_wait(&is_in_plugin);
    assert_ok(PAPI_stop(set, &value));
    assert_int_equal(value, 5);
    pthread_join(thread, NULL);
    assert_returns(PAPI_stop(set, &value), PAPI_ENOTRUN);
}

TEST(a_set_is_not_restarted_or_freed_while_an_ending_thread_closes_it_without_the_lock) {
    for (int restarts = 0; restarts < 2; restarts++) {
        pthread_t thread = start_on_a_thread("blocks: yes");
        fake->in_close = linger;
        sem_post(&may_end);
        sem_wait(&is_in_plugin);
        assert_ok(PAPI_stop(set, &value));
        assert_ok(restarts ? PAPI_start(set) : PAPI_cleanup_eventset(set));
        assert_int_equal(fake->open_sets, restarts);
        pthread_join(thread, NULL);
        assert_true(value == 5 && sets_open_in_hook == 1);
    }
}

static void *read_slowly(void *unused) {
    result = PAPI_read(set, &value);
    return unused;
}

TEST(neither_a_failed_stop_nor_the_next_start_closes_a_set_under_its_reader) {
    for (int shortcut = 0; shortcut < 2; shortcut++) {
        start_fake(shortcut ? "shortcut: yes" : "");
        sem_init(&is_in_plugin, 0, 0);
        set = start_events("fake", "C0");
        pthread_t reader;
        long long count;
        fake->in_read = linger;
        pthread_create(&reader, NULL, read_slowly, NULL);
        sem_wait(&is_in_plugin);
        fake->stop_failure = PAPI_ESYS;
        assert_returns(PAPI_stop(set, &count), PAPI_ESYS);
        assert_ok(PAPI_start(set));
        pthread_join(reader, NULL);
        assert_int_equal(sets_open_in_hook, 1);
        assert_returns(result, PAPI_ECLOST);
        assert_int_equal(fake->opens, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_that_ends_during_a_stop_waits_for_it),
        cmocka_unit_test(a_stop_during_the_threads_end_gets_its_counts),
        cmocka_unit_test(
            a_set_is_not_restarted_or_freed_while_an_ending_thread_closes_it_without_the_lock),
        cmocka_unit_test(neither_a_failed_stop_nor_the_next_start_closes_a_set_under_its_reader),
    };
    return cmocka_run_group_tests(tests, NULL, shut_library_down);
}
