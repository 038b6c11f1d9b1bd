/* Reads with rdpmc, and overflows, on each kind of core.
 * Users: root ordinary */
#include "support/child.h"
#include "support/workload.h"
#include "x86/counting.h"

#include <unistd.h>

enum { ROUNDS = 50000, LOOP = 2 * ROUNDS, MOST_EXTRA = 400 };

/* On fixed counters where there are any, and on a general one. */
static int started_set(void) {
    guest_set_rate(EVERY_CPU, 0x1234, 3);
    int set = SET_OF("PAPI_TOT_INS", "PAPI_TOT_CYC", "r1234");
    long long values[3];
    assert_ok(PAPI_start(set));
    for (int i = 0; i < 100; i++) assert_ok(PAPI_read(set, values));
    return set;
}

static void assert_loops(const long long *values, long long loops) {
    for (int i = 0; i < 3; i++)
        assert_in_range(values[i], (i + 1) * loops * LOOP, (i + 1) * loops * (LOOP + MOST_EXTRA));
}

/* A nanosecond is an instruction, and a read by the kernel takes well over a thousand. */
TEST(a_read_does_without_the_kernel) {
    int set = started_set();
    long long values[3], fastest = INT64_MAX;
    for (int i = 0; i < 10; i++) {
        long long began = PAPI_get_real_nsec();
        assert_ok(PAPI_read(set, values));
        long long took = PAPI_get_real_nsec() - began;
        if (took < fastest) fastest = took;
    }
    assert_in_range(fastest, 1, 600);
}

static void read_without_rseq(void) {
    setenv("GLIBC_TUNABLES", "glibc.pthread.rseq=0", 1);
    execl("/proc/self/exe", "test_reads", "without-rseq", (char *)NULL);
    child_needs(!"exec");
}

/* Succeeds if the count is right, and came from the kernel. */
static int count_without_rseq(void) {
    int set = PAPI_NULL;
    long long value;
    child_needs(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    child_needs(PAPI_create_eventset(&set) == PAPI_OK);
    child_needs(PAPI_add_event(set, PAPI_TOT_INS) == PAPI_OK && PAPI_start(set) == PAPI_OK);
    for (int i = 0; i < 100; i++) PAPI_reset(set);
    run_instruction_loop(ROUNDS);
    long long began = PAPI_get_real_nsec();
    child_needs(PAPI_read(set, &value) == PAPI_OK);
    child_needs(PAPI_get_real_nsec() - began > 1000);
    child_needs(value >= LOOP && value < LOOP + LOOP / 10);
    return 0;
}

TEST(a_hybrid_without_restartable_sequences_asks_the_kernel) {
    if (!is_hybrid()) skip();
    assert_true(succeeds_in_child(read_without_rseq));
}

TEST(reads_stay_exact_across_sleeps_and_migrations) {
    int set = started_set();
    long long values[3], sums[3] = {0};
    for (size_t round = 0; round < 20; round++) {
        move_to_cpu(round / 2 % kinds_of_core());
        assert_ok(PAPI_reset(set));
        run_instruction_loop(ROUNDS);
        if (round % 2) usleep(100);
        run_instruction_loop(ROUNDS);
        assert_ok(PAPI_read(set, values));
        assert_loops(values, 2);
    }
    assert_ok(PAPI_reset(set));
    for (size_t round = 0; round < 20; round++) {
        move_to_cpu(round % kinds_of_core());
        run_instruction_loop(5 * ROUNDS);
        assert_ok(PAPI_accum(set, sums));
    }
    assert_loops(sums, 100);
}

/* The kernel reloads a counter with 2^47 - 1 or 2^31 - 1 to go, and rdpmc gives 48 bits. */
TEST(a_count_goes_on_past_32_bits) {
    enum { RATE = 15, STEP = 100 };
    guest_set_rate(EVERY_CPU, 0x1234, 2 * RATE);
    int set = SET_OF("r1234");
    long long value;
    assert_ok(PAPI_start(set));
    for (int i = 0; i < 100; i++) assert_ok(PAPI_read(set, &value));
    for (long long step = 1; step <= 2; step++) {
        run_millions(STEP);
        assert_ok(PAPI_read(set, &value));
        assert_near(value, step * STEP * 2000000 * RATE, 1e7, "the count");
    }
}

static volatile int overflows, elsewhere;

static void on_overflow(int set, void *address, long long vector, void *context) {
    (void)context;
    long long values[2];
    overflows += vector == 1 && PAPI_read(set, values) == PAPI_OK;
    elsewhere += (uintptr_t)address - (uintptr_t)run_instruction_loop > 64;
}

static void assert_overflows(const char *event, int rate) {
    int set = SET_OF(event, "PAPI_TOT_CYC"), code;
    long long values[2];
    assert_ok(PAPI_event_name_to_code(event, &code));
    assert_ok(PAPI_overflow(set, code, rate * LOOP, 0, on_overflow));
    for (size_t round = 0; round < 2; round++) {
        move_to_cpu(round % kinds_of_core());
        overflows = elsewhere = 0;
        assert_ok(PAPI_start(set));
        run_instruction_loop(20 * ROUNDS + ROUNDS / 2);
        assert_ok(PAPI_stop(set, values));
        assert_int_equal(overflows, 20);
        assert_int_equal(elsewhere, 0);
        assert_in_range(values[0], rate * (20 * LOOP + LOOP / 2), rate * 21 * LOOP);
    }
    discard(set);
}

TEST(overflows_come_at_the_threshold_and_name_the_code) {
    guest_set_rate(EVERY_CPU, 0x1234, 3);
    assert_overflows("PAPI_TOT_INS", 1);
    assert_overflows("r1234", 3);
}

static volatile long handler_rounds;

static void work_in_handler(int set, void *address, long long vector, void *context) {
    (void)set, (void)address, (void)vector, (void)context;
    overflows++;
    run_instruction_loop(handler_rounds);
}

/* The handlers take from a hundredth of a period to three periods. */
TEST(a_handlers_work_stays_out_of_the_count_and_the_program_goes_on) {
    enum { PERIODS = 60, MOST_LEFT_IN = 350 };
    static const long lengths[] = {ROUNDS / 100, ROUNDS / 20, ROUNDS / 2, 3 * ROUNDS};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        int set = SET_OF("PAPI_TOT_INS");
        long long value;
        handler_rounds = lengths[i];
        overflows = 0;
        assert_ok(PAPI_overflow(set, PAPI_TOT_INS, LOOP, 0, work_in_handler));
        assert_ok(PAPI_start(set));
        run_instruction_loop(PERIODS * ROUNDS + ROUNDS / 4);
        assert_ok(PAPI_stop(set, &value));
        assert_in_range(overflows, PERIODS - 1, PERIODS + 1);
        assert_in_range(value - LOOP / 4, PERIODS * LOOP, PERIODS * (LOOP + MOST_LEFT_IN));
        discard(set);
    }
}

TEST(a_threshold_below_the_handlers_cost_lets_the_program_go_on) {
    int set = SET_OF("PAPI_TOT_INS");
    long long value;
    handler_rounds = 5000;
    overflows = 0;
    assert_ok(PAPI_overflow(set, PAPI_TOT_INS, 2000, 0, work_in_handler));
    assert_ok(PAPI_start(set));
    run_instruction_loop(ROUNDS);
    assert_ok(PAPI_stop(set, &value));
    assert_in_range(overflows, LOOP / 2000, LOOP / 1500);
    assert_in_range(value, LOOP, LOOP + LOOP / 4);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "without-rseq") == 0) return count_without_rseq();
    const struct CMUnitTest tests[] = {
        IN_GUEST(a_read_does_without_the_kernel),
        IN_GUEST(a_hybrid_without_restartable_sequences_asks_the_kernel),
        IN_GUEST(reads_stay_exact_across_sleeps_and_migrations),
        IN_GUEST(a_count_goes_on_past_32_bits),
        IN_GUEST(overflows_come_at_the_threshold_and_name_the_code),
        IN_GUEST(a_handlers_work_stays_out_of_the_count_and_the_program_goes_on),
        IN_GUEST(a_threshold_below_the_handlers_cost_lets_the_program_go_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
