/* What the perf_event plugin makes of a set, asked directly. */
#include "common/perf/host.h"
#include "common/perf/names.h"
#include "support/check.h"
#include "support/child.h"
#include "support/permissions.h"
#include "support/plugin_host.h"
#include "support/workload.h"

#include <unistd.h>

static int go[2];

static void touch_when_told(void) {
    child_needs(read(go[0], &(char){0}, 1) == 1);
    touch_pages(5000);
}

static void do_nothing(void) {}

TEST(each_descendant_counts_once_and_an_ended_one_is_no_failure) {
    if (!may_count(USER_MODE)) skip();
    perf_code_t codes[2];
    perf_generic_find("faults", &codes[0]);
    perf_generic_find("minor-faults", &codes[1]);
    papi_event_t events[] = {{"faults", .id = (uintptr_t)&codes[0]},
                             {"minor-faults", .id = (uintptr_t)&codes[1]}};
    assert_int_equal(pipe(go), 0);
    const int children[] = {child_start(touch_when_told), child_start(do_nothing),
                            child_start(touch_when_told)};
    assert_int_equal(child_wait(children[1]), 0);
    papi_set_t set = {.count = 2,
                      .events = (const papi_event_t *[]){&events[0], &events[1]},
                      .flags = PAPI_SET_INHERIT,
                      .domain = PAPI_DOM_USER,
                      .cpu = -1,
                      .descendants = children,
                      .descendant_count = COUNT(children)};
    assert_int_equal(papi_plugin.open(&set), PAPI_OK);
    assert_int_equal(papi_plugin.start(&set), PAPI_OK);
    assert_int_equal(write(go[1], "go", 2), 2);
    touch_pages(5000);
    assert_int_equal(child_wait(children[0]), 0);
    assert_int_equal(child_wait(children[2]), 0);
    assert_int_equal(papi_plugin.stop(&set), PAPI_OK);
    papi_sample_t samples[2];
    assert_int_equal(papi_plugin.read(&set, samples), PAPI_OK);
    papi_plugin.close(&set);
#ifndef __SANITIZE_THREAD__ /* whose runtime takes many faults of its own */
    for (size_t i = 0; i < 2; i++) assert_in_range(samples[i].value, 15000, 19000);
#endif
}

static int start_precise(uint64_t own_period, uint64_t threshold) {
    perf_code_t code = perf_dummy_code; /* stands for a CPU event, and any kernel opens it */
    code.source = PERF_SOURCE_CORE;
    code.precise = 2;
    code.period = own_period;
    const papi_event_t *event = &(papi_event_t){"precise", .id = (uintptr_t)&code};
    papi_set_t set = {.count = 1,
                      .events = &event,
                      .overflow_periods = threshold ? &threshold : NULL,
                      .domain = PAPI_DOM_USER,
                      .cpu = -1};
    assert_int_equal(papi_plugin.open(&set), PAPI_OK);
    int result = papi_plugin.start(&set);
    papi_plugin.close(&set);
    return result;
}

TEST(a_precise_event_starts_only_with_a_period) {
    if (!may_count(USER_MODE)) skip();
    assert_int_equal(start_precise(0, 0), PAPI_EINVAL);
    assert_contains(host_failure, "PAPI_overflow");
    assert_int_equal(start_precise(1000, 0), PAPI_OK);
    assert_int_equal(start_precise(0, 1000), PAPI_OK);
}

int main(void) {
    perf_host = &bare_host;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_descendant_counts_once_and_an_ended_one_is_no_failure),
        cmocka_unit_test(a_precise_event_starts_only_with_a_period),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
