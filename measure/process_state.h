/* What /proc says of a process. Safe in a signal handler. */
#ifndef MEASURE_PROCESS_STATE_H
#define MEASURE_PROCESS_STATE_H

#include <stdbool.h>

struct process_state {
    bool exists;
    bool main_has_ended; /* though other threads may go on */
    long long started;   /* in clock ticks since the boot */
};

struct process_state process_state(long pid);

#endif
