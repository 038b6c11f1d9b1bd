/* What a PAPI call costs, or the same work straight on the kernel.
 *
 *     overhead FIGURE [EVENT...]        overhead list
 *
 * Prints "name value unit": the median of many short rounds. A figure that ends in _1 uses the
 * first event, and one that ends in _all uses them all. In the guest a nanosecond is one
 * instruction, the kernel's included. With OVERHEAD_CALLS=N the operation runs exactly N times, so
 * that the difference between two runs of `strace -c -f` gives its system calls. */
#include "bench/overhead.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_ROUNDS = 1001, MAX_PROCESSES = 31 };
static const double ROUND_NS = 100e3, FIGURE_NS = 100e6;

static char *default_events[] = {"perf::PAGE-FAULTS", "perf::TASK-CLOCK", "perf::CONTEXT-SWITCHES",
                                 "perf::MINOR-FAULTS"};
char **events = default_events;
int event_count = sizeof default_events / sizeof *default_events;
static long fixed_calls;
static const char *current_figure = "overhead";

_Noreturn void give_up(const char *what) {
    fprintf(stderr, "%s: not measured, failed: %s\n", current_figure, what);
    _exit(1);
}

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *samples, int count) {
    qsort(samples, (size_t)count, sizeof *samples, ascending);
    return samples[count / 2];
}

static double time_calls(void (*operation)(void), long calls) {
    double start = now_ns();
    for (long i = 0; i < calls; i++) operation();
    return now_ns() - start;
}

static double measure_repeated(const figure_t *figure) {
    if (figure->prepare) figure->prepare();
    if (fixed_calls) return time_calls(figure->operation, fixed_calls) / (double)fixed_calls;

    long calls = 1;
    /* Two long rounds in a row, since one may be a preemption. */
    for (int long_rounds = 0; long_rounds < 2;) {
        long_rounds = time_calls(figure->operation, calls) < ROUND_NS ? 0 : long_rounds + 1;
        if (long_rounds == 0) calls *= 2;
    }
    double samples[MAX_ROUNDS], deadline = now_ns() + FIGURE_NS;
    int rounds = 0;
    do samples[rounds++] = time_calls(figure->operation, calls) / (double)calls;
    while (rounds < MAX_ROUNDS && now_ns() < deadline);
    return median(samples, rounds);
}

/* Not getrusage: its high-water mark survives exec. */
static double peak_rss_kib(void) {
    char line[256];
    double kib = 0;
    FILE *status = fopen("/proc/self/status", "r");
    REQUIRE(status);
    while (fgets(line, sizeof line, status) && sscanf(line, "VmHWM: %lf", &kib) != 1) {
    }
    fclose(status);
    return kib;
}

/* The body of "overhead --once FIGURE EVENT": sends one binary sample down the pipe on stdout. */
static int sample_once(const figure_t *figure) {
    double sample = time_calls(figure->operation, 1);
    if (figure->method == FRESH_RSS) sample = peak_rss_kib();
    return write(STDOUT_FILENO, &sample, sizeof sample) != sizeof sample;
}

static bool succeeded(pid_t child) {
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static double sample_in_fresh_process(const figure_t *figure) {
    int channel[2];
    REQUIRE(pipe(channel) == 0);
    double sample, start = now_ns();
    pid_t child = fork();
    if (child == 0) {
        dup2(channel[1], STDOUT_FILENO);
        execl("/proc/self/exe", "overhead", "--once", figure->name, events[0], (char *)NULL);
        give_up("exec");
    }
    REQUIRE(succeeded(child));
    double elapsed = now_ns() - start;
    REQUIRE(read(channel[0], &sample, sizeof sample) == sizeof sample);
    close(channel[0]);
    close(channel[1]);
    return figure->method == FRESH_PROCESS ? elapsed : sample;
}

static double measure_fresh(const figure_t *figure) {
    double samples[MAX_PROCESSES], deadline = now_ns() + 2 * FIGURE_NS;
    int rounds = 0;
    do samples[rounds++] = sample_in_fresh_process(figure);
    while (rounds < MAX_PROCESSES && (fixed_calls ? rounds < fixed_calls : now_ns() < deadline));
    return median(samples, rounds);
}

/* With no name, prints them all. */
static const figure_t *find_figure(const char *name) {
    const figure_t *tables[] = {papi_figures, kernel_figures};
    for (int table = 0; table < 2; table++)
        for (const figure_t *figure = tables[table]; figure->name; figure++) {
            if (!name) puts(figure->name);
            if (name && strcmp(name, figure->name) == 0) return figure;
        }
    return NULL;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "list") == 0) return find_figure(NULL) != NULL;
    bool once = argc > 2 && strcmp(argv[1], "--once") == 0;
    argv += once, argc -= once;
    const figure_t *figure = argc > 1 ? find_figure(argv[1]) : NULL;
    if (!figure || argc - 2 > MAX_EVENTS) {
        fprintf(stderr, "usage: overhead FIGURE [EVENT...], or overhead list\n");
        return 2;
    }
    current_figure = figure->name;
    if (argc > 2) events = &argv[2], event_count = argc - 2;
    if (once) return sample_once(figure);
    const char *calls = getenv("OVERHEAD_CALLS");
    if (calls) fixed_calls = strtol(calls, NULL, 10);

    /* The kernel patches its own code for the machine's first event of a kind and after its last.
     * Holding one of each keeps that cost, which depends on what else runs, out of the figures. */
    for (int i = 0; i < event_count; i++) open_kernel_event(events[i], -1);
    /* In a child, whose thread has no events but the measured ones for the kernel to go through. */
    pid_t child = fork();
    if (child != 0) return !succeeded(child);

    if (figure->width == ONE_EVENT) event_count = 1;
    double value = figure->method == REPEATED ? measure_repeated(figure) : measure_fresh(figure);
    printf("%s %.0f %s\n", figure->name, value, figure->method == FRESH_RSS ? "KiB" : "ns");
    _exit(fflush(stdout) != 0); /* before the region calls write their report */
}
