/* Reads with rdpmc, and overflows, on each kind of core.
 * Users: root ordinary */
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
    if (guest_model_is("alderlake")) skip(); /* where there are two PMUs, the kernel reads */
    int set = started_set();
    long long values[3], fastest = INT64_MAX;
    for (int i = 0; i < 10; i++) {
        long long began = PAPI_get_real_nsec();
        assert_ok(PAPI_read(set, values));
        long long took = PAPI_get_real_nsec() - began;
        if (took < fastest) fastest = took;
    }
    assert_in_range(fastest, 1, 500);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_GUEST(a_read_does_without_the_kernel),
        IN_GUEST(reads_stay_exact_across_sleeps_and_migrations),
        IN_GUEST(a_count_goes_on_past_32_bits),
        IN_GUEST(overflows_come_at_the_threshold_and_name_the_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
