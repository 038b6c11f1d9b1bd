/* Prints a topdown table for two regions: a triad that waits for memory, and a matrix multiply
 * that fits in the cache.
 *
 *     cc -O2 topdown_example.c $(pkg-config --cflags --libs papi)
 */
#include <papi.h>
#include <papillon.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MEBIBYTE = 1 << 20, DEFAULT_MEBIBYTES = 256, SWEEPS = 4, ORDER = 32, MOST_ROWS = 4 };
enum { TRIAD, MULTIPLY, REGIONS };

static size_t mebibytes = DEFAULT_MEBIBYTES, length;
static double *arrays;

/* Keeps the compiler from dropping or merging the repetitions. */
static void use(const void *memory) { __asm__ volatile("" : : "r"(memory) : "memory"); }

static void triad(void) {
    double *a = arrays, *b = a + length, *c = b + length;
    for (int sweep = 0; sweep < SWEEPS; sweep++, use(a))
        for (size_t i = 0; i < length; i++) a[i] = b[i] + 3 * c[i];
}

static void multiply(void) {
    double(*a)[ORDER] = (void *)arrays, (*b)[ORDER] = a + ORDER, (*c)[ORDER] = b + ORDER;
    for (size_t round = 0; round < 16 * mebibytes; round++, use(a))
        for (int i = 0; i < ORDER; i++)
            for (int k = 0; k < ORDER; k++)
                for (int j = 0; j < ORDER; j++) a[i][j] += b[i][k] * c[k][j];
}

/* The rows of a group are counted together. Each group has a run of its own, because some CPUs
 * have too few counters for all of them at once. */
static const struct group {
    const char *labels[MOST_ROWS], *events[MOST_ROWS];
} groups[] = {
#define SHARE(name) "topdown:::TOPDOWN_" #name "_PERC"
    {{"retiring", "bad speculation", "front end", "back end"},
     {SHARE(RETIRING), SHARE(BAD_SPEC), SHARE(FE_BOUND), SHARE(BE_BOUND)}},
    {{"SMT contention"}, {SHARE(SMT_CONTENTION)}},
    {{"retiring: light", "retiring: heavy"}, {SHARE(LIGHT_OPS), SHARE(HEAVY_OPS)}},
    {{"bad speculation: branches", "bad speculation: clears"},
     {SHARE(BR_MISPREDICT), SHARE(MACHINE_CLEARS)}},
    {{"front end: latency", "front end: bandwidth"}, {SHARE(FETCH_LAT), SHARE(FETCH_BAND)}},
    {{"back end: memory", "back end: core"}, {SHARE(MEM_BOUND), SHARE(CORE_BOUND)}},
    {{"DRAM read, MiB", "DRAM written, MiB"},
     {"perf_event_uncore:::MEM_READ_BYTES", "perf_event_uncore:::MEM_WRITE_BYTES"}}};

/* Events that take turns need a region that lasts for many of them. */
static void repeat(void (*region)(void), int takes_turns) {
    long long until = PAPI_get_virt_usec() + (takes_turns ? 100000 : 0);
    do region();
    while (takes_turns && PAPI_get_virt_usec() < until);
}

/* As a profiler does it: one start, and a read and a reset at the end of each region. */
static int measure(int set, int takes_turns, long long values[REGIONS][MOST_ROWS]) {
    int result = PAPI_start(set);
    if (result != PAPI_OK) return result;
    repeat(triad, takes_turns);
    result = PAPI_read(set, values[TRIAD]);
    if (result == PAPI_OK) result = PAPI_reset(set);
    repeat(multiply, takes_turns);
    int stopped = PAPI_stop(set, values[MULTIPLY]);
    return result == PAPI_OK ? stopped : result;
}

/* A percentage is the bits of a double. */
static double shown(const char *event, long long value) {
    double percentage;
    memcpy(&percentage, &value, sizeof percentage);
    return strstr(event, "_PERC") ? percentage : (double)value / MEBIBYTE;
}

static int add_rows(int set, const struct group *group, int *rows) {
    int result = PAPI_OK;
    for (*rows = 0; *rows < MOST_ROWS && group->events[*rows] && result == PAPI_OK; ++*rows)
        result = PAPI_add_named_event(set, group->events[*rows]);
    return result;
}

/* Where the NMI watchdog leaves too few counters, as on Skylake, the events take turns. */
static int add_rows_in_turns(int set, const struct group *group, int *rows) {
    int result = PAPI_cleanup_eventset(set);
    if (result == PAPI_OK)
        result = PAPI_assign_eventset_component(set, PAPI_get_component_index("topdown"));
    if (result == PAPI_OK) result = PAPI_set_multiplex(set);
    return result == PAPI_OK ? add_rows(set, group, rows) : result;
}

/* Only level 1 is required; a group that this machine lacks is left out. */
static int print_group(const struct group *group) {
    int set = PAPI_NULL, rows = 0, result = PAPI_create_eventset(&set);
    if (result == PAPI_OK) result = add_rows(set, group, &rows);
    int takes_turns = result == PAPI_ECNFLCT && strstr(group->events[0], "_PERC");
    if (takes_turns) result = add_rows_in_turns(set, group, &rows);
    int is_lacking = result != PAPI_OK && group != groups;
    long long values[REGIONS][MOST_ROWS];
    if (result == PAPI_OK) result = measure(set, takes_turns, values);
    if (result != PAPI_OK && !is_lacking) PAPI_perror(group->events[0]);
    if (result == PAPI_OK && group == groups)
        printf("%-26s %10s %10s\n", "% of slots", "triad", "multiply");
    for (int i = 0; i < rows && result == PAPI_OK; i++)
        printf("%-26s %10.1f %10.1f\n", group->labels[i], shown(group->events[i], values[TRIAD][i]),
               shown(group->events[i], values[MULTIPLY][i]));
    if (result == PAPI_OK && takes_turns)
        printf("(These are estimates: too few counters were free, so the events took turns.)\n");
    PAPI_cleanup_eventset(set);
    PAPI_destroy_eventset(&set);
    return is_lacking ? PAPI_OK : result;
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "--version") == 0)
        return printf("papi_topdown_example (Papillon) %s\n", papillon_version()) < 0;
    char *end = "";
    if (count > 1) mebibytes = strtoul(arguments[1], &end, 10);
    if (count > 2 || *end || mebibytes < 1 || mebibytes > 65536) {
        int is_help = strcmp(arguments[1], "--help") == 0 || strcmp(arguments[1], "-h") == 0;
        fprintf(
            is_help ? stdout : stderr,
            "Usage: papi_topdown_example [MIB]\n"
            "Prints a topdown table for a triad and a matrix multiply. MIB is the size of each\n"
            "of the triad's three arrays, from 1 to 65536; the default is %d.\n",
            DEFAULT_MEBIBYTES);
        return is_help ? 0 : 2;
    }
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) return PAPI_perror("init"), 1;
    length = mebibytes * MEBIBYTE / sizeof *arrays;
    arrays = malloc(3 * length * sizeof *arrays);
    if (!arrays) return perror("the triad's arrays"), 1;
    for (size_t i = 0; i < 3 * length; i++) arrays[i] = 1;

    int result = PAPI_OK;
    for (size_t i = 0; i < sizeof groups / sizeof *groups && result == PAPI_OK; i++)
        result = print_group(&groups[i]);
    if (result == PAPI_OK)
        printf(
            "\nThe triad should be the more back-end bound, and the multiply should retire more.\n"
            "If its arrays are far larger than the caches, the triad writes %zu MiB and reads\n"
            "%zu MiB, or %zu MiB where a store first reads its line.\n",
            SWEEPS * mebibytes, SWEEPS * mebibytes * 2, SWEEPS * mebibytes * 3);
    free(arrays);
    PAPI_shutdown();
    return result != PAPI_OK;
}
