#include "perf_event/sampling.h"

/* The counter is paused for shorter periods, and once a handler has taken this part of a period.
 * Otherwise a handler that outlasts the period would never let the program go on. */
enum { SHORTEST_PERIOD = 50000, HANDLER_PART = 16 };

void sampling_leave(sampling_t *sampling, uint64_t period, uint64_t counted) {
    if (sampling->excluded >= 0) return;
    int64_t excluded = (int64_t)(counted - ~(uint64_t)sampling->excluded);
    if (excluded < sampling->excluded_before) excluded = sampling->excluded_before;
    sampling->excluded = excluded;
    if ((uint64_t)(excluded - sampling->excluded_before) > period / HANDLER_PART)
        sampling->must_pause = true;
}

/* A handler may have stopped the set, and then never left. */
void sampling_start(sampling_t *sampling, uint64_t period, uint64_t counted) {
    sampling_leave(sampling, period, counted);
    sampling->floor = counted;
    sampling->due = sampling_total(sampling->excluded, counted) + period;
}

enum signal_action sampling_enter(sampling_t *sampling, uint64_t period, uint64_t counted) {
    /* The last handler has jumped out, so the program has been running since. */
    if (sampling->excluded < 0) sampling->excluded = sampling->excluded_before;
    sampling->floor = counted;
    if (period < SHORTEST_PERIOD) return SIGNAL_PAUSE_AND_HANDLE;
    uint64_t total = sampling_total(sampling->excluded, counted);
    if (total + period / 2 < sampling->due) return SIGNAL_DROP;
    sampling->due += period;
    if (sampling->must_pause) return SIGNAL_PAUSE_AND_HANDLE;
    sampling->excluded_before = sampling->excluded;
    sampling->excluded = (int64_t)~total;
    return SIGNAL_HANDLE;
}
