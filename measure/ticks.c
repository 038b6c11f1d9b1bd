#include "measure/ticks.h"

/* The best of several tries, since the thread may be preempted between two clocks. */
struct moment moment_now(void) {
    struct moment best = {0};
    long long shortest = LLONG_MAX;
    for (int tries = 0; tries < 4; tries++) {
        long long before = ticks_now();
        struct moment now = {.nanoseconds = PAPI_get_real_nsec(), .cycles = PAPI_get_real_cyc()};
        long long gap = ticks_now() - before;
        if (gap >= shortest) continue;
        shortest = gap;
        now.ticks = before + gap / 2;
        best = now;
    }
    return best;
}

struct tick_length tick_length_since(struct moment origin) {
    struct moment now = moment_now();
    double ticks = now.ticks > origin.ticks ? (double)(now.ticks - origin.ticks) : 1;
    return (struct tick_length){(double)(now.nanoseconds - origin.nanoseconds) / ticks,
                                (double)(now.cycles - origin.cycles) / ticks};
}
