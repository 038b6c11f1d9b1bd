/* A plugin whose machine is the struct below, which tests change and inspect.
 *
 * Events: C0 to C599 count totals[0..599]. WRAPS is totals[0] modulo 1000, LEVEL is `level`, JOULES
 * is a quarter of totals[0] as a double. SUM, DIFFERENCE and PERCENT are computed from C0 and C1,
 * and MASKED has the masks A and B.
 *
 * Options: `still` and `shortcut` choose among the ways that a plugin may work. `cpu`
 * makes it serve the presets, `blocks` says that it may wait, and `broken` makes init fail.
 *
 * With `device` it also has PEAK, LOWEST and MEAN of the levels read in an interval, ENERGY of the
 * device that the option `uuid` names, and `late_events` events LATE0, LATE1... `slow_read` and
 * `share` set those capabilities. checking.c is the same plugin with `check` and the device
 * queries. */
#ifndef TESTS_PLUGINS_FAKE_H
#define TESTS_PLUGINS_FAKE_H

#include <papi_plugin.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { FAKE_COUNTERS = 600 };

typedef void fake_hook_fn(void);

struct fake {
    uint64_t totals[FAKE_COUNTERS], running[FAKE_COUNTERS], enabled, level;
    bool level_is_unavailable;
    unsigned first_late_event, late_events;
    const papi_host_t *host; /* of the last init */
    int session_limit;       /* of open sets; 0 for none */
    size_t counter_limit;    /* 0 for none */
    /* The next such call fails with this code. */
    int open_failure, start_failure, read_failure, stop_failure;
    /* The next read calls this once it has its totals, and the next close at its beginning. */
    _Atomic(fake_hook_fn *) in_read, in_close;

    _Atomic int open_sets, running_sets, opens, checks, reads, surveys, thread_slots;
    papi_set_t last_request;
    char journal[1024]; /* "NAME+ " for an init that had threads, "NAME " without, "~NAME " for fini
                         */
};

#endif
