/* Whatever a set accepts counts, beside the NMI watchdog, and nothing that would count is refused.
 * Models: skylake-sp sapphirerapids alderlake alderlake-pcores zen3 zen4 */
#include "support/perf_sets.h"
#include "support/workload.h"
#include "support/x86_guest.h"

#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { ROUNDS = 100000, MOST = 16, ENCODING = 0xa0c4 };

/* On a hybrid CPU, those of the smaller kind. */
static int general_counters(void) {
    if (guest_model_is("skylake-sp")) return 4;
    return guest_model_is("zen*") || guest_model_is("alderlake") ? 6 : 8;
}

static void move_to(long cpu) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)cpu, &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
}

static int last_cpu(void) { return (int)sysconf(_SC_NPROCESSORS_ONLN) - 1; }

/* Adds events that count once for each instruction until one is refused, and returns their number.
 * Every `step`th, if that is not 0, is for the last CPU alone. */
static int fill(int set, int step) {
    int count = 0, result = PAPI_OK;
    for (; result == PAPI_OK && count < MOST; count += result == PAPI_OK) {
        char name[32];
        int encoding = ENCODING + 0x100 * count, length = sprintf(name, "r%x", encoding);
        if (step && count % step == 0) sprintf(name + length, ":cpu=%d", last_cpu());
        guest_set_rate(EVERY_CPU, (uint64_t)encoding, 1);
        result = PAPI_add_named_event(set, name);
    }
    assert_fails(result, PAPI_ECNFLCT, "no counter is left");
    return count;
}

/* The set is cycles, and then those of fill(). Cycles leave the watchdog a general counter. */
static void assert_counts(int set) {
    long long values[MOST + 1];
    move_to(last_cpu());
    assert_ok(PAPI_start(set));
    run_instruction_loop(ROUNDS);
    assert_ok(PAPI_stop(set, values));
    assert_in_range(values[0], 4 * ROUNDS, 4.4 * ROUNDS);
    for (int i = 1; i < PAPI_num_events(set); i++)
        assert_in_range(values[i], 2 * ROUNDS, 2.2 * ROUNDS);
}

static int room_beside_cycles(void) { return general_counters() - 1 - guest_model_is("zen*"); }

static void fill_and_count(int set, int step) {
    move_to(0); /* the other kind of core, if there are two */
    assert_int_equal(fill(ADD(set, "cycles"), step), room_beside_cycles());
    assert_counts(set);
}

TEST(a_full_set_counts) { fill_and_count(empty_set(), 0); }

TEST(events_for_one_cpu_compete_with_the_others) { fill_and_count(empty_set(), 2); }

TEST(a_full_inheriting_set_counts) {
    int set = empty_set();
    assert_ok(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}));
    fill_and_count(set, 0);
}

TEST(a_full_attached_set_counts) {
    int set = empty_set();
    assert_ok(PAPI_attach(set, (unsigned long)getpid()));
    fill_and_count(set, 0);
}

TEST(a_full_system_wide_set_counts) {
    int set = empty_set();
    PAPI_option_t everywhere = {.granularity = {.eventset = set, .granularity = PAPI_GRN_SYS_CPU}};
    assert_ok(PAPI_set_opt(PAPI_GRANUL, &everywhere));
    fill_and_count(set, 3);
}

static void on_overflow(int set, void *address, long long vector, void *context) {
    (void)set, (void)address, (void)vector, (void)context;
}

TEST(an_event_that_overflows_competes_with_the_others) {
    int set = SET_OF("cycles"), code;
    assert_ok(PAPI_event_name_to_code("cycles", &code));
    assert_ok(PAPI_overflow(set, code, 100 * ROUNDS, 0, on_overflow));
    assert_int_equal(fill(set, 0), room_beside_cycles());
    assert_counts(set);
}

TEST(filling_a_set_neither_minds_nor_disturbs_a_running_one) {
    int running = SET_OF("r1c4", "r2c4", "r3c4"), set = SET_OF("cycles");
    long long values[3];
    assert_ok(PAPI_attach(running, (unsigned long)getpid()));
    assert_ok(PAPI_start(running));
    assert_int_equal(fill(set, 0), room_beside_cycles());
    assert_ok(PAPI_stop(running, values));
    assert_counts(set);
}

TEST(a_counter_that_another_program_holds_is_left_out) {
    if (general_counters() < 6 || guest_model_is("alderlake")) skip();
    struct perf_event_attr attr = {
        .type = PERF_TYPE_RAW, .size = sizeof attr, .config = 0xc4, .pinned = 1};
    int held = (int)syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0), set = SET_OF("cycles");
    assert_true(held >= 0);
    assert_int_equal(fill(set, 0), room_beside_cycles() - 1);
    assert_counts(set);
    close(held);
}

TEST(small_sets_that_cannot_count_are_refused) {
    int set = SET_OF("cycles:excl");
    assert_returns(PAPI_add_named_event(set, "instructions"), PAPI_ECNFLCT);
    if (!guest_model_is("zen*")) return;
    set = SET_OF("r0103", "r0203"); /* each takes a pair of counters */
    assert_returns(PAPI_add_named_event(set, "r0403"), PAPI_ECNFLCT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PLAIN(a_full_set_counts),
        KEPT(a_full_set_counts),
        PLAIN(events_for_one_cpu_compete_with_the_others),
        PLAIN(a_full_inheriting_set_counts),
        PLAIN(a_full_attached_set_counts),
        PLAIN(a_full_system_wide_set_counts),
        PLAIN(an_event_that_overflows_competes_with_the_others),
        PLAIN(filling_a_set_neither_minds_nor_disturbs_a_running_one),
        PLAIN(a_counter_that_another_program_holds_is_left_out),
        PLAIN(small_sets_that_cannot_count_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
