/* The signals by which a job is usually ended. */
#ifndef MEASURE_REGIONS_FATAL_SIGNALS_H
#define MEASURE_REGIONS_FATAL_SIGNALS_H

#include <stdbool.h>

/* Each that would end the process now writes the report first. */
void fatal_signals_catch(void);

/* Whether the caller seems to be in one of the program's handlers: a signal has one, and is blocked
 * in this thread. The first returns the name of a fatal one, or NULL. */
const char *fatal_signal_handled_here(void);
bool any_signal_is_handled_here(void);

#endif
