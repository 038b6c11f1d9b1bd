/* What the sets that profilers build cost, in nanoseconds for each operation. In a guest a
 * nanosecond is one instruction, the kernel's included. It builds against any PAPI.
 *
 *     profilers DERIVED_PRESET EVENT...     with enough events that they must take turns
 *
 * derived_region      a read and a reset of PAPI_TOT_INS and a preset made of several counters
 * multiplexed_read    a read of all the events
 * multiplexed_region  a read and a reset of them
 * sampled_read        a read of a set in which one event overflows
 * sample              one overflow: the interrupt, the signal, and a handler that reads the set */
#include <papi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MUST(call) ((call) == PAPI_OK ? (void)0 : give_up(#call))

enum { ROUNDS = 51, CALLS = 20, MAX_EVENTS = 64 };
static long long values[MAX_EVENTS];
static volatile int samples;

static _Noreturn void give_up(const char *what) {
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double spin(long turns) {
    double start = now();
    for (volatile long i = 0; i < turns; i++) continue;
    return now() - start;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int new_set(bool is_multiplexed, int count, char **names) {
    int set = PAPI_NULL;
    MUST(PAPI_create_eventset(&set));
    MUST(PAPI_assign_eventset_component(set, 0));
    if (is_multiplexed) MUST(PAPI_set_multiplex(set));
    for (int i = 0; i < count; i++) MUST(PAPI_add_named_event(set, names[i]));
    return set;
}

static void finish(int set) {
    PAPI_stop(set, values);
    PAPI_cleanup_eventset(set);
}

static void time_reads(const char *figure, int set, bool resets) {
    double rounds[ROUNDS];
    int failed = 0;
    MUST(PAPI_start(set));
    spin(10000000);
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        for (int i = 0; i < CALLS; i++) {
            failed += PAPI_read(set, values) != PAPI_OK;
            if (resets) PAPI_reset(set);
        }
        rounds[round] = (now() - start) / CALLS;
    }
    qsort(rounds, ROUNDS, sizeof *rounds, ascending);
    printf("%s %.0f ns\n", figure, rounds[ROUNDS / 2]);
    if (failed) printf("%s_failures %d calls\n", figure, failed);
    finish(set);
}

static void on_overflow(int set, void *address, long long vector, void *context) {
    (void)address, (void)vector, (void)context;
    PAPI_read(set, values);
    samples++;
}

static int overflowing_set(int threshold) {
    int set = new_set(false, 2, (char *[]){"PAPI_TOT_INS", "PAPI_TOT_CYC"});
    MUST(PAPI_overflow(set, PAPI_TOT_INS, threshold, 0, on_overflow));
    return set;
}

static void time_samples(void) {
    double alone = spin(20000000);
    int set = overflowing_set(200000);
    samples = 0;
    MUST(PAPI_start(set));
    double sampled = spin(20000000);
    if (samples == 0) give_up("no overflow");
    printf("sample %.0f ns\n", (sampled - alone) / samples);
    finish(set);
}

int main(int argc, char **argv) {
    if (argc < 3 || argc > MAX_EVENTS) give_up("usage: profilers DERIVED_PRESET EVENT...");
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) give_up("PAPI_library_init");
    MUST(PAPI_multiplex_init());
    time_reads("derived_region", new_set(false, 2, (char *[]){"PAPI_TOT_INS", argv[1]}), true);
    time_reads("multiplexed_read", new_set(true, argc - 2, argv + 2), false);
    time_reads("multiplexed_region", new_set(true, argc - 2, argv + 2), true);
    time_reads("sampled_read", overflowing_set(1000000000), false);
    time_samples();
    return 0;
}
