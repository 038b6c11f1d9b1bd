/* What other threads may do while a call waits for the loader or for a device. Each case runs in a
 * fresh child, which is killed if it hangs. This process never loads a plugin. */
#include "plugins/slow.h"
#include "support/check.h"
#include "support/child.h"
#include "support/places.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* Long enough for another thread to reach its wait. If it is late, the case passes unproven. */
static void let_the_other_thread_run(void) { usleep(100000); }

static void init(void) { child_needs(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT); }

/* ---- The loader ---- */

static void look_up_a_lazy_event(void) {
    child_needs(PAPI_query_named_event("net:::lo:rx:bytes") == PAPI_OK);
}

static void init_with_a_user_event(void) {
    write_file("events.csv", "EVENT,MINE,NOT_DERIVED,net:::lo:rx:bytes\n");
    setenv("PAPI_USER_EVENTS_FILE", "events.csv", 1);
    init();
}

static void look_up_the_user_event(void) { child_needs(PAPI_query_named_event("MINE") == PAPI_OK); }

/* This call holds the lock twice. */
static void ask_for_component_info(void) {
    PAPI_option_t option;
    int net = PAPI_get_component_index("net");
    child_needs(PAPI_get_cmp_opt(PAPI_COMPONENTINFO, &option, net) == PAPI_OK);
    child_needs(option.cmp_info->num_native_events >= 16);
}

static void describe_hardware(void) { child_needs(PAPI_get_hardware_info()); }

static void load_sysdetect(void) {
    init();
    child_needs(!PAPI_get_component_info(PAPI_get_component_index("sysdetect"))->disabled);
}

/* hwloc loads plugins of its own. */
static void count_devices(void) {
    void *type = NULL;
    int count = 0;
    child_needs(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__FIRST, &type) == PAPI_OK);
    child_needs(PAPI_get_dev_type_attr(type, PAPI_DEV_TYPE_ATTR__INT_COUNT, &count) == PAPI_OK);
    child_needs(count == 1);
}

static void init_for_regions(void) {
    setenv("PAPI_EVENTS", "net:::lo:rx:bytes", 1);
    init();
}

static void measure_a_region(void) {
    child_needs(PAPI_hl_region_begin("work") == PAPI_OK && PAPI_hl_region_end("work") == PAPI_OK);
}

static void fork_and_count(void) { child_needs(succeeds_in_child(look_up_a_lazy_event)); }

static void nothing(void) {}

static void look_up_unless_shut_down(void) {
    int result = PAPI_query_named_event("net:::lo:rx:bytes");
    child_needs(result == PAPI_OK || result == PAPI_ENOINIT);
}

static const struct meeting {
    const char *name;
    void (*before)(void), (*outside)(void), (*in_constructor)(void);
} meetings[] =
    {
        {"a constructor meets init", nothing, init, init},
        {"a constructor meets a lookup", init, look_up_a_lazy_event, look_up_a_lazy_event},
        {"a constructor meets a user event", init_with_a_user_event, look_up_the_user_event,
         look_up_the_user_event},
        {"a constructor meets component info", init, ask_for_component_info,
         ask_for_component_info},
        {"a constructor meets hardware info", nothing, describe_hardware, describe_hardware},
        {"a constructor meets a device query", load_sysdetect, count_devices, count_devices},
        {"a constructor meets the first region", init_for_regions, measure_a_region,
         measure_a_region},
        {"a constructor shuts down during a lookup", init, look_up_unless_shut_down, PAPI_shutdown},
        {"a constructor forks during a lookup", init, look_up_a_lazy_event, fork_and_count},
},
  *meeting;

static atomic_bool is_in_constructor;

/* For tests/plugins/at_load.c. */
__attribute__((visibility("default"))) void in_constructor(void) {
    is_in_constructor = true;
    let_the_other_thread_run();
    meeting->in_constructor();
}

static void *load(void *path) { return dlopen(path, RTLD_NOW); }

static void meet(void) {
    pthread_t loader;
    void *library;
    meeting->before();
    pthread_create(&loader, NULL, load, (void *)build_path("obj/tests/plugins/at_load.so"));
    while (!is_in_constructor) usleep(1000);
    meeting->outside();
    child_needs(pthread_join(loader, &library) == 0 && library);
}

static void both_calls_return(void **state) {
    meeting = *state;
    assert_true(succeeds_in_child(meet));
}

/* ---- A device ---- */

static struct slow *slow;

static void start_slow(void) {
    const char *path = build_path("obj/tests/plugins/slow.so");
    child_needs((slow = dlsym(dlopen(path, RTLD_NOW), "slow")));
    write_file("slow.yaml", "components: [{name: slow, library: %s}]\n", path);
    write_file("events.csv", "EVENT,INNER,DERIVED_ADD,slow:::TWO,slow:::BOTH\n"
                             "EVENT,OUTER,DERIVED_INFIX,N0*2,INNER\n");
    setenv("PAPI_MANIFEST_PATH", "slow.yaml", 1);
    setenv("PAPI_USER_EVENTS_FILE", "events.csv", 1);
    init();
}

static void *add(void *name) {
    int set = PAPI_NULL;
    child_needs(PAPI_create_eventset(&set) == PAPI_OK);
    child_needs(PAPI_add_named_event(set, name) == PAPI_OK);
    return NULL;
}

static pthread_t begin_to_add(const char *name) {
    pthread_t thread;
    int before = slow->waiting;
    child_needs(pthread_create(&thread, NULL, add, (void *)name) == 0);
    while (slow->waiting == before) usleep(1000);
    return thread;
}

static void resolve_in_two_threads(void) {
    start_slow();
    slow->holds_describe = true;
    pthread_t first = begin_to_add("OUTER"), second = begin_to_add("OUTER");
    slow->holds_describe = false;
    pthread_join(first, NULL);
    pthread_join(second, NULL);
}

TEST(two_threads_resolve_one_user_event) { assert_true(succeeds_in_child(resolve_in_two_threads)); }

static void *shut_down(void *unused) {
    PAPI_shutdown();
    return unused;
}

static void shut_down_while_held_by(atomic_bool *hold) {
    *hold = true;
    pthread_t adder = begin_to_add("OUTER"), closer;
    child_needs(succeeds_in_child(PAPI_shutdown)); /* a child has no such thread to wait for */
    pthread_create(&closer, NULL, shut_down, NULL);
    let_the_other_thread_run();
    *hold = false;
    pthread_join(adder, NULL);
    pthread_join(closer, NULL);
    child_needs(!slow->was_used_after_fini && !slow->is_up && !PAPI_is_initialized());
}

static void shut_down_during_calls(void) {
    start_slow();
    shut_down_while_held_by(&slow->holds_describe);
    init();
    child_needs(PAPI_query_named_event("OUTER") == PAPI_OK);
    shut_down_while_held_by(&slow->holds_open);
}

TEST(shutdown_waits_for_a_lookup_and_an_add) {
    assert_true(succeeds_in_child(shut_down_during_calls));
}

static void cancel_and_shut_down(void) {
    start_slow();
    slow->holds_describe = true;
    pthread_t adder = begin_to_add("OUTER");
    pthread_cancel(adder);
    let_the_other_thread_run();
    slow->holds_describe = false;
    pthread_join(adder, NULL);
    PAPI_shutdown();
    child_needs(slow->waiting == 0 && !slow->is_up);
}

TEST(a_cancelled_thread_finishes_its_lookup) {
    assert_true(succeeds_in_child(cancel_and_shut_down));
}

int main(void) {
    enum { OTHERS = 3 };
    struct CMUnitTest tests[OTHERS + COUNT(meetings)] = {
        cmocka_unit_test(two_threads_resolve_one_user_event),
        cmocka_unit_test(shutdown_waits_for_a_lookup_and_an_add),
        cmocka_unit_test(a_cancelled_thread_finishes_its_lookup)};
    for (size_t i = 0; i < COUNT(meetings); i++)
        tests[OTHERS + i] = (struct CMUnitTest){meetings[i].name, both_calls_return,
                                                .initial_state = (void *)&meetings[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
