/* Software-defined events, from libsde to PAPI_read. */
#include "support/check.h"
#include "support/gpu.h"
#include "support/places.h"
#include "support/workload.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sde_lib.h>
#include <stdatomic.h>

static papi_handle_t library;
static char library_name[16];
static long long values[8];

/* Each test has a library of its own, since names last as long as the process. */
static int begin(void **state) {
    (void)state;
    static int tests;
    snprintf(library_name, sizeof library_name, "lib%d", ++tests);
    library = papi_sde_init(library_name);
    return PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT;
}

static int end(void **state) {
    (void)state;
    papi_sde_shutdown(library);
    PAPI_shutdown();
    return 0;
}

static const char *full(const char *event) {
    static char name[128];
    snprintf(name, sizeof name, "sde:::%s::%s", library_name, event);
    return name;
}

static int set_of(const char *const *events) {
    int set = PAPI_NULL;
    assert_ok(PAPI_create_eventset(&set));
    for (; *events; events++) assert_ok(PAPI_add_named_event(set, full(*events)));
    return set;
}

static int started(int set) {
    assert_ok(PAPI_start(set));
    return set;
}

#define STARTED(...) started(set_of((const char *const[]){__VA_ARGS__, NULL}))

static void assert_reads(int set, size_t count, const long long *expected) {
    assert_ok(PAPI_read(set, values));
    for (size_t i = 0; i < count; i++) assert_int_equal(values[i], expected[i]);
}

#define READS(set, ...)                                                                            \
    assert_reads(set, sizeof((long long[]){__VA_ARGS__}) / sizeof(long long),                      \
                 (long long[]){__VA_ARGS__})

static void *created(const char *name, int mode) {
    void *counter;
    assert_ok(papi_sde_create_counter(library, name, mode, &counter));
    return counter;
}

static long long value_at(void *address) {
    return __atomic_load_n((long long *)address, __ATOMIC_RELAXED);
}

TEST(variables_and_callbacks_of_each_type) {
    static long long whole = 5;
    static int small = -3;
    static double real = 0.5;
    static float single = 1.5F;
    assert_ok(
        papi_sde_register_counter(library, "whole", PAPI_SDE_DELTA, PAPI_SDE_long_long, &whole));
    assert_ok(papi_sde_register_counter(library, "small", PAPI_SDE_INSTANT, PAPI_SDE_int, &small));
    assert_ok(
        papi_sde_register_counter(library, "single", PAPI_SDE_DELTA, PAPI_SDE_float, &single));
    assert_ok(papi_sde_register_counter_cb(library, "real", PAPI_SDE_INSTANT, PAPI_SDE_double,
                                           value_at, &real));
    assert_int_equal(papi_sde_register_counter(library, "bad", PAPI_SDE_DELTA, 9, &whole),
                     SDE_EINVAL);
    int set = STARTED("whole", "SMALL", "single", "real");
    whole -= 7, single += 0.25F;
    READS(set, -7, -3);
    assert_true(real_value(values[2]) == 0.25 && real_value(values[3]) == 0.5);
}

TEST(an_int_may_wrap) {
    static unsigned tasks = INT32_MAX - 7;
    papi_sde_register_counter(library, "tasks", PAPI_SDE_DELTA, PAPI_SDE_int, &tasks);
    assert_ok(
        papi_sde_register_counter_cb(library, "listed", PAPI_SDE_DELTA, PAPI_SDE_int, NULL, NULL));
    int set = STARTED("tasks", "listed");
    tasks += 20;
    READS(set, 20, 0);
}

TEST(only_what_is_writable_is_written) {
    static long long knob, fixed = 1;
    papi_sde_register_counter(library, "knob", PAPI_SDE_RW | PAPI_SDE_INSTANT, PAPI_SDE_long_long,
                              &knob);
    papi_sde_register_counter(library, "fixed", PAPI_SDE_INSTANT, PAPI_SDE_long_long, &fixed);
    created("made", PAPI_SDE_INSTANT);
    int set = STARTED("knob", "fixed", "made");
    assert_ok(PAPI_write(set, (long long[]){7, 8, 9}));
    READS(set, 7, 1, 9);
    assert_ok(PAPI_stop(set, NULL));
    assert_fails(PAPI_write(STARTED("fixed"), values), PAPI_ENOSUPP, "PAPI_SDE_RW");
}

TEST(groups_take_the_growth_of_their_members) {
    void *one = created("one", PAPI_SDE_DELTA), *two = created("two", PAPI_SDE_DELTA);
    papi_sde_inc_counter(one, 1000);
    static const char *const groups[] = {"sum", "max", "min"};
    for (unsigned i = 0; i < 3; i++) {
        assert_ok(papi_sde_add_counter_to_group(library, "one", groups[i], i));
        assert_ok(papi_sde_add_counter_to_group(library, "two", groups[i], i));
        assert_ok(papi_sde_add_counter_to_group(library, groups[i], "all", PAPI_SDE_SUM));
    }
    assert_int_equal(papi_sde_add_counter_to_group(library, "all", "sum", PAPI_SDE_SUM),
                     SDE_EINVAL);
    int set = STARTED("sum", "max", "min", "all");
    papi_sde_inc_counter(one, 2), papi_sde_inc_counter(two, 30);
    READS(set, 32, 30, 2, 64);
    assert_ok(PAPI_reset(set));
    papi_sde_inc_counter(one, 5);
    READS(set, 5, 5, 0, 10);
}

TEST(quartiles_are_those_of_the_sorted_values) {
    void *recorder;
    assert_ok(papi_sde_create_recorder(library, "r", sizeof(int), papi_sde_compare_int, &recorder));
    int set = STARTED("r:CNT", "r:MIN:VALUE", "r:Q1:VALUE", "r:MED:VALUE", "r:Q3:VALUE",
                      "r:MAX:VALUE", "r:MED", "r");
    static int all[3000];
    unsigned seed = 17;
    for (int round = 0; round < 60; round++) {
        long long count = 1 + rand_r(&seed) % (round < 30 ? 8 : 3000);
        assert_ok(papi_sde_reset_recorder(recorder));
        for (int i = 0; i < count; i++) {
            all[i] = rand_r(&seed) % (1 + round * round) - 5;
            assert_ok(papi_sde_record(recorder, sizeof *all, &all[i]));
        }
        assert_ok(PAPI_read(set, values));
        assert_memory_equal((void *)values[7], all, (size_t)count * sizeof *all);
        qsort(all, (size_t)count, sizeof *all, papi_sde_compare_int);
        assert_int_equal(*(int *)values[6], all[count / 2]);
        long long expected[] = {
            count, all[0], all[count / 4], all[count / 2], all[count * 3 / 4], all[count - 1]};
        assert_memory_equal(values, expected, sizeof expected);
        free((void *)values[6]), free((void *)values[7]);
    }
    assert_int_equal(papi_sde_record(recorder, 1, all), SDE_EINVAL);
}

TEST(a_counting_set_may_be_named_before_it_exists) {
    int set = STARTED("live");
    void *live;
    assert_ok(papi_sde_create_counting_set(library, "live", &live));
    int elements[][2] = {{1, 10}, {2, 20}, {1, 30}};
    for (int i = 0; i < 3; i++)
        assert_ok(
            papi_sde_counting_set_insert(live, sizeof *elements, sizeof(int), elements[i], 4));
    assert_ok(papi_sde_counting_set_remove(live, sizeof(int), elements[1], 4));
    assert_ok(PAPI_read(set, values));
    cset_list_object_t *list = (void *)values[0];
    assert_true(list->count == 2 && list->type_id == 4 && !list->next &&
                ((int *)list->ptr)[1] == 10);
    free(list->ptr), free(list);
}

TEST(events_may_come_late_and_go_early) {
    static long long count, level = 9;
    int set = STARTED("count", "level");
    READS(set, 0, 0);
    papi_sde_register_counter(library, "count", PAPI_SDE_DELTA, PAPI_SDE_long_long, &count);
    papi_sde_register_counter(library, "level", PAPI_SDE_INSTANT, PAPI_SDE_long_long, &level);
    count = 4;
    assert_ok(PAPI_reset(set));
    count = 10;
    assert_ok(papi_sde_unregister_counter(library, "count"));
    count = 1;
    READS(set, 6, 9);
    papi_sde_register_counter(library, "count", PAPI_SDE_DELTA, PAPI_SDE_long_long, &count);
    count += 2;
    READS(set, 8, 9);
}

static int listed(void) {
    return PAPI_get_component_info(PAPI_get_component_index("sde"))->num_native_events;
}

TEST(a_listing_follows_the_registrations_and_keeps_descriptions) {
    int before = listed(), code;
    assert_ok(papi_sde_describe_counter(library, "new", "Described first."));
    created("new", PAPI_SDE_DELTA);
    assert_int_equal(listed(), before + 1);
    PAPI_event_info_t info;
    assert_ok(PAPI_event_name_to_code(full("new"), &code));
    assert_ok(PAPI_get_event_info(code, &info));
    assert_string_equal(info.long_descr, "Described first.");
}

enum { THREADS = 40, STEPS = 20000 };
static void *shared_recorder;

static void *increment(void *counter) {
    for (long long i = 0; i < STEPS; i++) {
        papi_sde_inc_counter(counter, 1);
        papi_sde_record(shared_recorder, sizeof i, &i);
    }
    return NULL;
}

TEST(nothing_is_lost_when_threads_end) {
    void *counter = created("steps", PAPI_SDE_DELTA);
    papi_sde_create_recorder(library, "r", sizeof(long long), papi_sde_compare_long_long,
                             &shared_recorder);
    int set = STARTED("steps", "r:CNT", "r:MED:VALUE");
    pthread_t threads[THREADS];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, increment, counter);
        for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    }
    READS(set, 2 * THREADS * STEPS, 2 * THREADS * STEPS, STEPS / 2);
}

static atomic_bool is_done;

/* Each variable is worth 1 while it is registered, and far more afterwards. */
static void *come_and_go(void *unused) {
    static atomic_llong variable;
    for (int i = 0; i < 3000; i++) {
        variable = 0;
        papi_sde_register_counter_cb(library, "brief", PAPI_SDE_DELTA, PAPI_SDE_long_long, value_at,
                                     (void *)&variable);
        variable = 1;
        papi_sde_unregister_counter(library, "brief");
        variable = 1000000;
    }
    is_done = true;
    return unused;
}

TEST(no_read_outlasts_an_unregistration) {
    int set = STARTED("brief");
    pthread_t thread;
    pthread_create(&thread, NULL, come_and_go, NULL);
    while (!is_done) {
        assert_ok(PAPI_read(set, values));
        assert_in_range(values[0], 0, 3001);
    }
    pthread_join(thread, NULL);
    READS(set, 3000);
}

TEST(a_library_that_is_closed_can_still_be_read) {
    void *solver = dlopen(build_path("obj/tests/sde/libsolver.so"), RTLD_NOW);
    require(solver, "%s", dlerror());
    papi_sde_fptr_struct_t functions;
    POPULATE_SDE_FPTR_STRUCT(functions);
    library = ((__typeof__(papi_sde_hook_list_events) *)dlsym(solver, "papi_sde_hook_list_events"))(
        &functions);
    snprintf(library_name, sizeof library_name, "solver");
    int set = STARTED("iterations");
    ((void (*)(void))dlsym(solver, "solver_iterate"))();
    dlclose(solver);
    READS(set, 1);
}

static volatile int overflows;

static void count_overflow(int set, void *address, long long vector, void *context) {
    (void)set, (void)address, (void)context;
    overflows += vector == 1;
}

static void start_overflowing(const char *name) {
    int set = set_of((const char *const[]){name, NULL}), code;
    assert_ok(PAPI_event_name_to_code(full(name), &code));
    assert_ok(PAPI_overflow(set, code, 100, 0, count_overflow));
    overflows = 0;
    started(set);
}

TEST(a_created_counter_overflows_exactly) {
#ifdef __SANITIZE_THREAD__ /* which holds signals back */
    skip();
#endif
    void *counter = created("made", PAPI_SDE_DELTA);
    start_overflowing("made");
    for (int i = 1; i <= 1000; i++) {
        papi_sde_inc_counter(counter, 3);
        assert_int_equal(overflows, 3 * i / 100);
    }
}

TEST(a_variable_overflows_by_a_timer) {
    static volatile long long variable;
    papi_sde_register_counter(library, "v", PAPI_SDE_DELTA, PAPI_SDE_long_long, (void *)&variable);
    start_overflowing("v");
    spin_milliseconds(30);
    assert_int_equal(overflows, 0);
    variable = 100;
    for (int i = 0; i < 500 && !overflows; i++) spin_milliseconds(10);
    assert_int_equal(overflows, 1);
}

int main(void) {
#define OWN(test) cmocka_unit_test_setup_teardown(test, begin, end)
    const struct CMUnitTest tests[] = {
        OWN(variables_and_callbacks_of_each_type),
        OWN(an_int_may_wrap),
        OWN(only_what_is_writable_is_written),
        OWN(groups_take_the_growth_of_their_members),
        OWN(quartiles_are_those_of_the_sorted_values),
        OWN(a_counting_set_may_be_named_before_it_exists),
        OWN(events_may_come_late_and_go_early),
        OWN(a_listing_follows_the_registrations_and_keeps_descriptions),
        OWN(nothing_is_lost_when_threads_end),
        OWN(no_read_outlasts_an_unregistration),
        OWN(a_library_that_is_closed_can_still_be_read),
        OWN(a_created_counter_overflows_exactly),
        OWN(a_variable_overflows_by_a_timer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
