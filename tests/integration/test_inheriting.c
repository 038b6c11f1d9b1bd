/* Changing an inheriting set after it has reached other threads and processes. */
#include "support/child.h"
#include "support/faults.h"
#include "support/perf_sets.h"
#include "support/workload.h"

#include <pthread.h>
#include <unistd.h>

enum { PAGES = 1000, SLACK = 300 };

/* A worker touches pages for each byte in its pipe, until it gets a 0. */
struct worker {
    int orders[2], reports[2];
    pthread_t thread;
    pid_t process;
};

static struct worker *newest;

static void *serve(void *argument) {
    const struct worker *worker = argument;
    for (char order; read(worker->orders[0], &order, 1) == 1 && order;) {
        touch_pages(PAGES);
        child_needs(write(worker->reports[1], "", 1) == 1);
    }
    return NULL;
}

static void serve_on_a_thread_of_a_child(void) {
    pthread_create(&newest->thread, NULL, serve, newest);
    pthread_join(newest->thread, NULL);
}

static void have_work_done(const struct worker *worker) {
    assert_int_equal(write(worker->orders[1], "x", 1), 1);
    assert_int_equal(read(worker->reports[0], &(char){0}, 1), 1);
}

enum kind { THREAD, PROCESS };

static void start_worker(struct worker *worker, enum kind kind) {
    *(newest = worker) = (struct worker){0};
    assert_true(pipe(worker->orders) == 0 && pipe(worker->reports) == 0);
    if (kind == PROCESS)
        worker->process = child_start(serve_on_a_thread_of_a_child);
    else
        pthread_create(&worker->thread, NULL, serve, worker);
    have_work_done(worker);
}

static void end_worker(const struct worker *worker) {
    assert_int_equal(write(worker->orders[1], "", 1), 1);
    if (worker->process)
        assert_int_equal(child_wait(worker->process), 0);
    else
        pthread_join(worker->thread, NULL);
    for (int end = 0; end < 2; end++) close(worker->orders[end]), close(worker->reports[end]);
}

static int inheriting_set(void) {
    if (STRAY_FAULTS) skip(); /* the sanitizers have faults and threads of their own */
    int set = empty_set();
    assert_ok(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}));
    return ADD(set, "perf::PAGE-FAULTS");
}

/* Each worker works once, and every event must show `counted` of them. */
static void assert_counts(int set, const struct worker *workers, int count, int counted) {
    long long values[2];
    assert_ok(PAPI_start(set));
    for (int i = 0; i < count; i++) have_work_done(&workers[i]);
    assert_ok(PAPI_stop(set, values));
    for (int i = 0; i < PAPI_num_events(set); i++)
        assert_in_range(values[i], counted * PAGES, counted * PAGES + SLACK);
}

TEST(a_changed_set_counts_the_threads_and_children_that_it_had_reached_and_no_others) {
    struct worker workers[4];
    start_worker(&workers[0], PROCESS);
    int set = inheriting_set();
    start_worker(&workers[1], THREAD);
    start_worker(&workers[2], PROCESS);
    assert_counts(set, workers, 3, 2);
    ADD(set, "perf::MINOR-FAULTS");
    assert_counts(set, workers, 3, 2);
    start_worker(&workers[3], THREAD);
    assert_ok(PAPI_set_multiplex(set));
    assert_counts(set, workers, 4, 3);
    assert_ok(PAPI_remove_named_event(set, "perf::PAGE-FAULTS"));
    assert_counts(set, workers, 4, 3);
    for (int i = 0; i < 4; i++) end_worker(&workers[i]);
}

TEST(a_change_is_refused_and_loses_nothing_where_a_threads_creator_is_unknown) {
    struct worker workers[2];
    start_worker(&workers[0], THREAD);
    int set = inheriting_set();
    start_worker(&workers[1], THREAD);
    assert_counts(set, workers, 2, 1);
    assert_fails(PAPI_add_named_event(set, "perf::MINOR-FAULTS"), PAPI_ECNFLCT, "first PAPI_start");
    assert_returns(PAPI_set_multiplex(set), PAPI_ECNFLCT);
    assert_counts(set, workers, 2, 1);
    for (int i = 0; i < 2; i++) end_worker(&workers[i]);
}

TEST(there_a_set_that_has_never_run_counts_the_threads_to_come_with_all_its_events) {
    struct worker workers[3];
    start_worker(&workers[0], THREAD);
    int set = inheriting_set();
    start_worker(&workers[1], THREAD);
    ADD(set, "perf::MINOR-FAULTS");
    start_worker(&workers[2], THREAD);
    assert_counts(set, workers, 3, 1);
    for (int i = 0; i < 3; i++) end_worker(&workers[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PLAIN(a_changed_set_counts_the_threads_and_children_that_it_had_reached_and_no_others),
        PLAIN(a_change_is_refused_and_loses_nothing_where_a_threads_creator_is_unknown),
        PLAIN(there_a_set_that_has_never_run_counts_the_threads_to_come_with_all_its_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
