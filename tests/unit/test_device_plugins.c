/* What the plugin interface offers for devices and for events that come and go. */
#include "support/check.h"
#include "support/fake_machine.h"
#include "support/named_set.h"
#include "support/workload.h"

#include <pthread.h>
#include <setjmp.h>

static int started(int set) {
    assert_ok(PAPI_start(set));
    return set;
}

static void init_library(void) {
    assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
}

/* ---- Reads that may block ---- */

static int slow_set, results[5];
static sigjmp_buf after_handler;

static void use_slow_set(int set, void *address, long long vector, void *context) {
    (void)set, (void)address, (void)vector, (void)context;
    long long value = 0;
    int reads = fake->reads;
    results[0] = PAPI_read(slow_set, &value);
    results[1] = PAPI_accum(slow_set, &value);
    results[2] = PAPI_reset(slow_set);
    results[3] = PAPI_stop(slow_set, &value);
    results[4] = fake->reads - reads;
    siglongjmp(after_handler, 1);
}

TEST(a_plugin_that_may_block_is_never_read_in_a_handler) {
    use_fake_components("name: quick", "name: slow, options: {slow_read: yes, shortcut: yes}");
    init_library();
    assert_int_equal(papillon_component_may_block(PAPI_get_component_index("quick")), 0);
    assert_int_equal(papillon_component_may_block(PAPI_get_component_index("slow")), 1);
    slow_set = set_of("slow:::C0");
    assert_fails(PAPI_overflow(slow_set, code_of("slow:::C0"), 5, 0, use_slow_set), PAPI_ECMP,
                 "may wait");
    started(slow_set);
    static int sampled;
    sampled = set_of("quick:::C0");
    assert_ok(PAPI_overflow(sampled, code_of("quick:::C0"), 5, 0, use_slow_set));
    started(sampled);
    fake->totals[0] += 7;
    if (!sigsetjmp(after_handler, 1))
        for (int waited = 0; waited < 10000; waited++) spin_milliseconds(1);
    assert_ok(PAPI_stop(sampled, NULL));
    for (int call = 0; call < 4; call++) assert_int_equal(results[call], PAPI_ECMP);
    assert_int_equal(results[4], 0);
    assert_reads(slow_set, 7);
}

/* ---- Levels, and values of an interval ---- */

static void read_at_level(int set, uint64_t level) {
    long long values[4];
    fake->level = level;
    assert_ok(PAPI_read(set, values));
}

TEST(each_start_reset_and_accum_begins_an_interval) {
    start_fake("device: yes, still: yes");
    fake->level = 900;
    int set = started(set_of("PEAK", "LOWEST", "MEAN", "C0"));
    long long sums[4] = {0};
    read_at_level(set, 50);
    fake->level = 30, fake->totals[0] += 4;
    assert_ok(PAPI_accum(set, sums));
    assert_memory_equal(sums, ((long long[]){50, 30, 40, 4}), sizeof sums);
    read_at_level(set, 20);
    fake->level = 40, fake->totals[0] += 4;
    assert_ok(PAPI_accum(set, sums));
    assert_memory_equal(sums, ((long long[]){50, 20, 30, 8}), sizeof sums);
    read_at_level(set, 700);
    assert_ok(PAPI_reset(set));
    fake->level = 8;
    assert_ok(PAPI_stop(set, NULL));
    assert_reads(set, 8, 8, 8, 0);
    started(set);
    fake->level = 3;
    assert_reads(set, 3, 3, 3, 0);
    assert_int_equal(papillon_event_kind(code_of("PEAK")), PAPI_KIND_MAXIMUM);
    assert_int_equal(info_of_event("PEAK")->timescope, PAPI_TIMESCOPE_SINCE_START);
}

TEST(a_level_that_is_unavailable_keeps_its_last_reading_and_has_no_share) {
    for (int multiplexed = 0; multiplexed < 2; multiplexed++) {
        start_fake("");
        int set = set_of("LEVEL", "C0");
        if (multiplexed) assert_ok(PAPI_set_multiplex(set));
        fake->level = 280;
        started(set);
        fake->level_is_unavailable = true, fake->totals[0] += 5;
        for (int is_stopped = 0; is_stopped < 2; is_stopped++) {
            long long values[2];
            double shares[2];
            if (is_stopped) assert_ok(PAPI_stop(set, values));
            assert_reads(set, 280, 5);
            assert_ok(papillon_read_shares(set, values, shares));
            assert_true(values[0] == 0 && shares[0] == 0 && values[1] == 5 && shares[1] == 1);
        }
    }
}

/* ---- Checking, and shared sessions ---- */

TEST(with_check_only_a_start_takes_the_device) {
    fake_library = "obj/tests/plugins/checking.so";
    start_fake("");
    fake->counter_limit = 2;
    int set = set_of("C0", "SUM");
    assert_ok(PAPI_query_named_event("C2"));
    assert_fails(PAPI_add_named_event(set, "C2"), PAPI_ECNFLCT, "no counter left");
    assert_true(fake->opens == 0 && fake->checks == 4);
    assert_ok(PAPI_stop(started(set), NULL));
    assert_returns(PAPI_add_named_event(set, "C2"), PAPI_ECNFLCT);
    started(set);
    fake->totals[0] += 3, fake->totals[1] += 4;
    assert_reads(set, 3, 7);
    assert_int_equal(fake->opens, 1);
}

static void *count_second_event(void *set) {
    *(int *)set = set_of("C1");
    results[0] = PAPI_start(*(int *)set);
    return NULL;
}

TEST(sets_of_any_thread_share_a_session_that_has_their_events) {
    fake_library = "obj/tests/plugins/checking.so";
    start_fake("share: yes, still: yes");
    fake->session_limit = 1;
    int both = started(set_of("C0", "C1")), second;
    fake->totals[0] += 1, fake->totals[1] += 10;
    pthread_t thread;
    pthread_create(&thread, NULL, count_second_event, &second);
    pthread_join(thread, NULL);
    assert_ok(results[0]);
    fake->totals[1] += 100;
    assert_reads(both, 1, 110);
    assert_ok(PAPI_stop(both, NULL));
    fake->totals[1] += 1000;
    assert_reads(second, 1100);
    assert_ok(PAPI_stop(second, NULL));
    assert_true(fake->opens == 1 && fake->running_sets == 0);
    started(second);
    fake->totals[1] += 5;
    assert_reads(second, 5);
    assert_int_equal(fake->opens, 1);
}

TEST(other_events_get_the_device_only_while_no_set_runs_on_it) {
    fake_library = "obj/tests/plugins/checking.so";
    start_fake("share: yes, device: yes");
    fake->session_limit = 1;
    int first = started(set_of("C0", "PEAK")), other = set_of("C0");
    assert_fails(PAPI_start(other), PAPI_ECNFLCT, "the device is taken");
    assert_ok(PAPI_stop(first, NULL));
    started(other);
    assert_returns(PAPI_start(first), PAPI_ECNFLCT);
    assert_ok(PAPI_stop(other, NULL));
    started(first);
    fake->totals[0] += 6, fake->level = 9;
    assert_reads(first, 6, 9);
    assert_true(fake->opens == 3 && fake->open_sets == 1);
}

/* ---- Identities and names ---- */

TEST(each_entry_of_one_library_has_its_own_state_and_an_event_its_device) {
    use_fake_components("name: a, options: {device: yes, uuid: GPU-1}",
                        "name: b, options: {device: yes, uuid: GPU-2}");
    init_library();
    const char *device;
    assert_int_equal(papillon_event_scope(code_of("a:::ENERGY"), &device), PAPILLON_SCOPE_NODE);
    assert_string_equal(device, "GPU-1");
    assert_int_equal(papillon_event_scope(code_of("b:::DOUBLE_ENERGY"), &device),
                     PAPILLON_SCOPE_NODE);
    assert_string_equal(device, "GPU-2");
    assert_int_equal(papillon_event_scope(code_of("b:::SUM"), &device), PAPILLON_SCOPE_THREAD);
    assert_string_equal(device, "");
}

static void change_late_events(unsigned first, unsigned end) {
    fake->first_late_event = first, fake->late_events = end;
    fake->host->events_changed(fake->host);
}

TEST(events_appear_and_vanish_even_during_an_enumeration) {
    start_fake("device: yes");
    int before = info_of_component("fake")->num_native_events;
    assert_returns(PAPI_query_named_event("LATE0"), PAPI_ENOEVNT);
    change_late_events(0, 4);
    int set = started(set_of("LATE1")), code = code_of("LATE0"), last = code_of("LATE3");
    assert_int_equal(info_of_component("fake")->num_native_events, before + 4);
    change_late_events(3, 4);
    assert_int_equal(info_of_component("fake")->num_native_events, before + 1);
    assert_returns(PAPI_query_named_event("LATE2"), PAPI_ENOEVNT);
    assert_ok(PAPI_enum_event(&code, PAPI_ENUM_EVENTS));
    assert_int_equal(code, last);
    assert_returns(PAPI_enum_event(&code, PAPI_ENUM_EVENTS), PAPI_ENOEVNT);
    fake->totals[1] += 2;
    assert_reads(set, 2);
    change_late_events(0, 4);
    assert_ok(PAPI_query_named_event("LATE2"));
    assert_int_equal(code_of("LATE3"), last);
}

TEST(a_component_is_loaded_only_for_its_prefix_and_the_names_that_it_takes) {
    use_fake_components("name: none, lazy: true, unprefixed_names: []",
                        "name: some, lazy: true, unprefixed_names: 'sum, c1*'");
    init_library();
    assert_returns(PAPI_query_named_event("C0"), PAPI_ENOEVNT);
    assert_string_equal(fake->journal, "");
    assert_int_equal(PAPI_get_event_component(code_of("C10")), PAPI_get_component_index("some"));
    assert_ok(PAPI_query_named_event("SUM"));
    assert_string_equal(fake->journal, "some+ ");
    assert_ok(PAPI_query_named_event("none:::C0"));
}

TEST(a_name_that_a_disabled_component_takes_gets_its_reason) {
    use_fake_components("name: any, lazy: true, enabled: false",
                        "name: gpu, lazy: true, unprefixed_names: 'c*', enabled: false");
    init_library();
    assert_fails(PAPI_query_named_event("C0"), PAPI_ENOEVNT, "The gpu component is disabled");
    assert_contains(papillon_error_detail(), "no working component has");
    assert_fails(PAPI_query_named_event("SUM"), PAPI_ENOEVNT, "papi_native_avail lists");
}

TEST(another_library_under_a_shipped_name_is_asked_about_any_name) {
    use_fake_components("name: rapl");
    init_library();
    assert_int_equal(PAPI_get_event_component(code_of("C0")), PAPI_get_component_index("rapl"));
}

static int count_devices(int filter) {
    void *type, *none;
    int count = -1;
    assert_ok(PAPI_enum_dev_type(filter, &type));
    assert_returns(PAPI_enum_dev_type(filter, &none), PAPI_EINVAL);
    assert_ok(PAPI_get_dev_type_attr(type, PAPI_DEV_TYPE_ATTR__INT_COUNT, &count));
    return count;
}

TEST(each_type_of_device_is_described_by_its_owner_alone) {
    fake_library = "obj/tests/plugins/checking.so";
    use_fake_components("name: off, lazy: true, devices: [amd_gpu], options: {broken: yes}",
                        "name: gpu, lazy: true, unprefixed_names: [], devices: NVIDIA_GPU");
    init_library();
    assert_in_range(count_devices(PAPI_DEV_TYPE_ENUM__CPU), 1, 39);
    assert_string_equal(fake->journal, "");
    assert_int_equal(count_devices(PAPI_DEV_TYPE_ENUM__CUDA), 40 + PAPI_DEV_TYPE_ID__CUDA);
    assert_int_equal(count_devices(PAPI_DEV_TYPE_ENUM__ROCM), 0);
    use_fake_components("name: gpu, devices: [cpu, nvidia]");
    assert_fails(PAPI_library_init(PAPI_VER_CURRENT), PAPI_EINVAL, "nvidia_gpu");
}

static int back_to_the_fake_plugin(void **state) {
    fake_library = "obj/tests/plugins/fake.so";
    return shut_library_down(state);
}

#define CASE(test) cmocka_unit_test_teardown(test, back_to_the_fake_plugin)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_plugin_that_may_block_is_never_read_in_a_handler),
        CASE(each_start_reset_and_accum_begins_an_interval),
        CASE(a_level_that_is_unavailable_keeps_its_last_reading_and_has_no_share),
        CASE(with_check_only_a_start_takes_the_device),
        CASE(sets_of_any_thread_share_a_session_that_has_their_events),
        CASE(other_events_get_the_device_only_while_no_set_runs_on_it),
        CASE(each_entry_of_one_library_has_its_own_state_and_an_event_its_device),
        CASE(events_appear_and_vanish_even_during_an_enumeration),
        CASE(a_component_is_loaded_only_for_its_prefix_and_the_names_that_it_takes),
        CASE(a_name_that_a_disabled_component_takes_gets_its_reason),
        CASE(another_library_under_a_shipped_name_is_asked_about_any_name),
        CASE(each_type_of_device_is_described_by_its_owner_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
