/* What a library pays for its software-defined events, and a tool for reading them, in nanoseconds
 * of CPU time for each call. Build: cc -O2 -pthread sde.c -lpapi -lsde
 */
#include <papi.h>
#include <pthread.h>
#include <sde_lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (puts("failed: " #condition), exit(1)))
#define TIME(figure, calls, statement)                                                             \
    do {                                                                                           \
        double start = cpu_time();                                                                 \
        for (long i = 0; i < (calls); i++) (statement);                                            \
        printf("%s %.1f ns\n", figure, (cpu_time() - start) / (calls));                            \
    } while (0)

enum { CALLS = 4000000 };
static void *counter, *recorder;

static double cpu_time(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void *increment(void *unused) {
    for (int i = 0; i < CALLS; i++) papi_sde_inc_counter(counter, 1);
    return unused;
}

int main(void) {
    papi_handle_t library = papi_sde_init("bench");
    papi_sde_create_counter(library, "steps", PAPI_SDE_DELTA, &counter);
    papi_sde_create_recorder(library, "sizes", sizeof(long), papi_sde_compare_long_long, &recorder);
    int set = PAPI_NULL;
    long long steps;
    REQUIRE(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    REQUIRE(PAPI_create_eventset(&set) == PAPI_OK);
    REQUIRE(PAPI_add_named_event(set, "sde:::bench::steps") == PAPI_OK);
    REQUIRE(PAPI_start(set) == PAPI_OK);

    TIME("increment", CALLS, papi_sde_inc_counter(counter, 1));
    TIME("record", CALLS, papi_sde_record(recorder, sizeof i, &i));
    TIME("read", CALLS, PAPI_read(set, &steps));
    pthread_t threads[2];
    double start = cpu_time();
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, increment, NULL);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    printf("increment_two_threads %.1f ns\n", (cpu_time() - start) / (2 * CALLS));
    REQUIRE(PAPI_stop(set, &steps) == PAPI_OK && steps == 3LL * CALLS);
    return 0;
}
