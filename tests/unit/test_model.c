/* Random sequences of calls on the fake plugin, against a model that simply adds counts up. A call
 * may come from a second thread, that thread may end, and a handler may cut into a call. */
#include "support/check.h"
#include "support/fake_machine.h"
#include "support/named_set.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdlib.h>

enum { SETS = 3, EVENTS = 7, COUNTERS = 3, COUNTER_LIMIT = 3, STEPS = 30000 };

/* An event's value is a weighted sum of the machine's counters, and takes up some of the set's. */
static const struct {
    const char *name;
    int weights[COUNTERS];
    unsigned needs;
} events[EVENTS] = {
    {"C0", {1, 0, 0}, 1},     {"C1", {0, 1, 0}, 2},          {"C2", {0, 0, 1}, 4},
    {"SUM", {1, 1, 0}, 3},    {"DIFFERENCE", {1, -1, 0}, 3}, {"MASKED:A", {0, 0, 1}, 8},
    {"WRAPS", {1, 0, 0}, 16},
};

static struct model {
    int handle, count, members[EVENTS];
    bool exists, running, has_component, started_by_worker, stop_is_due;
    long long values[EVENTS];
} models[SETS];

static unsigned seed;
static int pick(int choices) { return rand_r(&seed) % choices; }

/* ---- The second thread ---- */

typedef int call_fn(int handle, long long *values);

static struct {
    pthread_t thread;
    sem_t asked, answered;
    call_fn *call; /* NULL asks it to end */
    long long *values;
    int handle, result;
    bool is_alive, makes_the_call;
} worker;

static void *serve(void *unused) {
    while (sem_wait(&worker.asked) == 0 && worker.call) {
        worker.result = worker.call(worker.handle, worker.values);
        sem_post(&worker.answered);
    }
    return unused;
}

static int on_either_thread(call_fn *call, int handle, long long *values) {
    worker.makes_the_call = pick(4) == 0;
    if (!worker.makes_the_call) return call(handle, values);
    if (!worker.is_alive) assert_int_equal(pthread_create(&worker.thread, NULL, serve, NULL), 0);
    worker.is_alive = true;
    worker.call = call, worker.handle = handle, worker.values = values;
    sem_post(&worker.asked);
    sem_wait(&worker.answered);
    return worker.result;
}

static void end_worker(__attribute__((unused)) struct model *unused) {
    if (!worker.is_alive) return;
    worker.call = NULL;
    sem_post(&worker.asked);
    pthread_join(worker.thread, NULL);
    worker.is_alive = false;
    for (struct model *model = models; model < models + SETS; model++) {
        if (!model->running || !model->started_by_worker) continue;
        model->running = false;
        model->stop_is_due = true;
    }
}

// NOLINTBEGIN(readability-non-const-parameter): these have the type call_fn
static int call_start(int handle, __attribute__((unused)) long long *unused) {
    return PAPI_start(handle);
}

static int call_reset(int handle, __attribute__((unused)) long long *unused) {
    return PAPI_reset(handle);
}

static int call_add(int handle, long long *event) {
    return PAPI_add_named_event(handle, events[*event].name);
}
// NOLINTEND(readability-non-const-parameter)

/* ---- The calls ---- */

static int position_in(const struct model *model, int event) {
    int position = 0;
    while (position < model->count && model->members[position] != event) position++;
    return position;
}

static int edit_result(const struct model *model) {
    return !model->exists ? PAPI_ENOEVST : model->running ? PAPI_EISRUN : PAPI_OK;
}

static int read_result(const struct model *model) {
    return !model->exists ? PAPI_ENOEVST : model->has_component ? PAPI_OK : PAPI_ENOCMP;
}

static int counting_result(const struct model *model) {
    return read_result(model) || model->count ? read_result(model) : PAPI_EINVAL;
}

static void create(struct model *model) {
    if (!model->exists) *model = (struct model){.handle = set_of(NULL), .exists = true};
}

static void add(struct model *model) {
    int event = pick(EVENTS), expected = edit_result(model);
    unsigned needs = events[event].needs;
    for (int i = 0; i < model->count; i++) needs |= events[model->members[i]].needs;
    if (!expected &&
        (position_in(model, event) < model->count || __builtin_popcount(needs) > COUNTER_LIMIT))
        expected = PAPI_ECNFLCT;
    assert_returns(on_either_thread(call_add, model->handle, &(long long){event}), expected);
    if (expected) return;
    model->has_component = true;
    model->values[model->count] = 0;
    model->members[model->count++] = event;
}

static void remove_one(struct model *model) {
    int event = pick(EVENTS), position = position_in(model, event), expected = edit_result(model);
    if (!expected && position == model->count) expected = PAPI_EINVAL;
    assert_returns(PAPI_remove_named_event(model->handle, events[event].name), expected);
    if (expected) return;
    for (model->count--; position < model->count; position++) {
        model->members[position] = model->members[position + 1];
        model->values[position] = model->values[position + 1];
    }
}

static void destroy(struct model *model) {
    int handle = model->handle, expected = edit_result(model);
    if (pick(2)) {
        assert_returns(PAPI_cleanup_eventset(handle), expected);
        if (!expected) *model = (struct model){.handle = handle, .exists = true};
    }
    if (!expected && model->count) expected = PAPI_EINVAL;
    assert_returns(PAPI_destroy_eventset(&handle), expected);
    if (!expected) model->exists = false;
}

static void zero(struct model *model) { memset(model->values, 0, sizeof model->values); }

static void start(struct model *model) {
    int expected = model->running ? PAPI_EISRUN : counting_result(model);
    assert_returns(on_either_thread(call_start, model->handle, NULL), expected);
    if (expected) return;
    model->started_by_worker = worker.makes_the_call;
    model->stop_is_due = false;
    model->running = true;
    zero(model);
}

static void compare(const struct model *model, const long long *values, long long extra) {
    for (int i = 0; i < model->count; i++) assert_int_equal(values[i], model->values[i] + extra);
}

static void stop(struct model *model) {
    long long values[EVENTS], *wanted = pick(4) ? values : NULL;
    int expected = model->running || model->stop_is_due ? PAPI_OK : PAPI_ENOTRUN;
    if (!model->exists) expected = PAPI_ENOEVST;
    if (!expected && wanted) expected = read_result(model);
    assert_returns(on_either_thread(PAPI_stop, model->handle, wanted), expected);
    if (!expected && wanted) compare(model, values, 0);
    model->running = model->stop_is_due = false;
}

static void read_values(struct model *model) {
    long long values[EVENTS];
    assert_returns(on_either_thread(PAPI_read, model->handle, values), read_result(model));
    if (!read_result(model)) compare(model, values, 0);
}

static void reset(struct model *model) {
    assert_returns(on_either_thread(call_reset, model->handle, NULL),
                   model->exists ? PAPI_OK : PAPI_ENOEVST);
    zero(model);
}

static void accumulate(struct model *model) {
    long long sums[EVENTS] = {5, 5, 5, 5, 5, 5, 5};
    assert_returns(on_either_thread(PAPI_accum, model->handle, sums), counting_result(model));
    if (!counting_result(model)) compare(model, sums, 5);
    zero(model);
}

static void change_domain(struct model *model) {
    int expected = edit_result(model);
    if (!expected && !model->has_component) expected = PAPI_ENOCMP;
    PAPI_option_t option = {.domain = {0, model->handle, 1 + pick(3)}};
    assert_returns(PAPI_set_opt(PAPI_DOMAIN, &option), expected);
}

static void let_the_machine_count(__attribute__((unused)) struct model *unused) {
    int counter = pick(COUNTERS), amount = pick(1000);
    fake->totals[counter] += (uint64_t)amount;
    for (struct model *model = models; model < models + SETS; model++) {
        for (int i = 0; model->running && i < model->count; i++)
            model->values[i] += events[model->members[i]].weights[counter] * amount;
        /* A counter that wraps must be read once in each turn. */
        long long values[EVENTS];
        if (!model->running || position_in(model, EVENTS - 1) == model->count) continue;
        assert_ok(PAPI_read(model->handle, values));
        compare(model, values, 0);
    }
}

/* ---- Handlers: each runs just after the plugin has read the totals ---- */

static struct model *interrupted;
static long long handlers_sums[EVENTS];

static void count_and_reset(void) {
    let_the_machine_count(NULL);
    assert_ok(PAPI_reset(interrupted->handle));
    zero(interrupted);
}

static void count_and_accumulate(void) {
    let_the_machine_count(NULL);
    assert_ok(PAPI_accum(interrupted->handle, handlers_sums));
}

static void just_reset(void) { assert_ok(PAPI_reset(interrupted->handle)); }

static void interrupt(struct model *model, call_fn *call, fake_hook_fn *handler,
                      long long *values) {
    interrupted = model;
    fake->in_read = handler;
    assert_ok(call(model->handle, values));
    assert_null(fake->in_read);
}

/* The call takes effect wholly before the handler's reset, or wholly after it. */
static void interrupt_with_reset(struct model *model) {
    static call_fn *const calls[] = {PAPI_read, PAPI_accum, PAPI_stop};
    if (!model->running) return;
    struct model before = *model;
    call_fn *call = calls[pick(COUNT(calls))];
    long long values[EVENTS] = {0}, zeros[EVENTS] = {0};
    interrupt(model, call, call == PAPI_stop ? just_reset : count_and_reset, values);
    if (memcmp(values, zeros, sizeof zeros) != 0) compare(&before, values, 0);
    if (call != PAPI_stop) return;
    model->running = false;
    memcpy(model->values, values, sizeof values);
}

/* Each count goes to just one of the two. */
static void interrupt_accum_with_accum(struct model *model) {
    if (!model->running) return;
    long long sums[EVENTS] = {0};
    memset(handlers_sums, 0, sizeof handlers_sums);
    interrupt(model, PAPI_accum, count_and_accumulate, sums);
    for (int i = 0; i < model->count; i++) sums[i] += handlers_sums[i];
    compare(model, sums, 0);
    zero(model);
}

static void run_model(const char *options, unsigned first_seed) {
    // clang-format off
    static void (*const actions[])(struct model *) = {
        create, add, add, remove_one, destroy, change_domain, start, start, stop, read_values, reset,
        accumulate, let_the_machine_count, let_the_machine_count, let_the_machine_count, end_worker,
        interrupt_with_reset, interrupt_accum_with_accum};
    // clang-format on
    sem_init(&worker.asked, 0, 0);
    sem_init(&worker.answered, 0, 0);
    start_fake(options);
    seed = first_seed;
    fake->counter_limit = COUNTER_LIMIT;
    fake->totals[1] = UINT64_MAX - 100000;
    fake->totals[2] = INT64_MAX - 100000;
    for (int i = 0; i < SETS; i++) models[i] = (struct model){.handle = PAPI_NULL};
    for (int step = 0; step < STEPS; step++) actions[pick(COUNT(actions))](&models[pick(SETS)]);
    end_worker(NULL);
}

TEST(free_running_totals) { run_model("", 1); }
TEST(free_running_totals_by_shortcut) { run_model("shortcut: yes", 2); }
TEST(totals_that_stand_still) { run_model("still: yes", 3); }
TEST(totals_that_stand_still_by_shortcut) { run_model("still: yes, shortcut: yes", 4); }
TEST(a_plugin_that_may_block) { run_model("blocks: yes", 5); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_running_totals),
        cmocka_unit_test(free_running_totals_by_shortcut),
        cmocka_unit_test(totals_that_stand_still),
        cmocka_unit_test(totals_that_stand_still_by_shortcut),
        cmocka_unit_test(a_plugin_that_may_block),
    };
    return cmocka_run_group_tests(tests, NULL, shut_library_down);
}
