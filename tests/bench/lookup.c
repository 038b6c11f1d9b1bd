/* lookup NAME...: the microseconds that PAPI_event_name_to_code takes for each name in turn, as the
 * medians of fresh processes. The first includes finding the CPU's table. */
#include <papillon.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 51 };

static int measure(char **names, int count, long long *times) {
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) return 1;
    for (int i = 0, code; i < count; i++) {
        long long began = PAPI_get_real_nsec();
        if (PAPI_event_name_to_code(names[i], &code) != PAPI_OK) return PAPI_perror(names[i]), 1;
        times[(size_t)i * RUNS] = PAPI_get_real_nsec() - began;
    }
    return 0;
}

static int compare(const void *one, const void *other) {
    return (*(const long long *)one > *(const long long *)other) -
           (*(const long long *)one < *(const long long *)other);
}

int main(int argc, char **argv) {
    long long(*times)[RUNS] = mmap(NULL, (size_t)argc * sizeof *times, PROT_READ | PROT_WRITE,
                                   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (times == MAP_FAILED) return 1;
    for (int run = 0, status; run < RUNS; run++) {
        if (fork() == 0) _exit(measure(argv + 1, argc - 1, &times[0][run]));
        if (wait(&status) < 0 || status != 0) return 1;
    }
    for (int i = 0; i < argc - 1; i++) {
        qsort(times[i], RUNS, sizeof **times, compare);
        printf("%8lld  %s\n", times[i][RUNS / 2] / 1000, argv[i + 1]);
    }
    return 0;
}
