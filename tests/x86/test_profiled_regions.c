/* A profiler reads and resets a multiplexed set around regions far shorter than a turn.
 * Models: skylake-sp alderlake zen4
 * Users: ordinary */
#include "support/perf_sets.h"
#include "support/workload.h"
#include "support/x86_guest.h"

#include <math.h>
#include <stdio.h>

enum { EVENTS = 10, REGIONS = 3, VISITS = 400, ENCODING = 0xa0c4 };

/* The second spends nine tenths of its time in the kernel, which is not counted. */
static const long instructions[REGIONS] = {300000, 100000, 100000};

static void visit(int region) {
    run_instruction_loop(instructions[region] / 2);
    if (region == 1) work_in_kernel(800);
}

static const char *event_name(int event) {
    static char name[16];
    sprintf(name, "r%x", ENCODING + 0x100 * event);
    guest_set_rate(EVERY_CPU, ENCODING + 0x100 * (uint64_t)event, 1);
    return name;
}

TEST(each_regions_sum_is_within_a_tenth_of_its_true_count) {
    int set = empty_set();
    assert_ok(PAPI_set_multiplex(set));
    for (int event = 0; event < EVENTS; event++) ADD(set, event_name(event));
    assert_ok(PAPI_start(set));
    long long sums[REGIONS][EVENTS] = {{0}}, values[EVENTS];
    for (int round = 0; round < VISITS; round++)
        for (int region = 0; region < REGIONS; region++) {
            assert_ok(PAPI_reset(set));
            visit(region);
            assert_ok(PAPI_read(set, values));
            for (int event = 0; event < EVENTS; event++) sums[region][event] += values[event];
        }
    for (int region = 0; region < REGIONS; region++)
        for (int event = 0; event < EVENTS; event++) {
            double ratio = (double)sums[region][event] / (double)(VISITS * instructions[region]);
            require(fabs(ratio - 1) < 0.1, "region %d, event %d: %.3f", region, event, ratio);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {PLAIN(each_regions_sum_is_within_a_tenth_of_its_true_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
