/* A plugin that waits for a device, with the events ONE, TWO and their sum BOTH. */
#ifndef TESTS_PLUGINS_SLOW_H
#define TESTS_PLUGINS_SLOW_H

#include <stdatomic.h>
#include <stdbool.h>

struct slow {
    /* Describing ONE, and opening a set, wait while their flag is set. */
    atomic_bool holds_describe, holds_open;
    atomic_int waiting;
    atomic_bool is_up, was_used_after_fini;
};

#endif
