/* No signal but SIGKILL ends this process before it has given its counts. */
#ifndef TOOLS_PAPI_STAT_SIGNALS_H
#define TOOLS_PAPI_STAT_SIGNALS_H

#include <stdbool.h>
#include <sys/types.h>

/* Blocks them, also for the threads to come. Returns a descriptor that is readable when one waits.
 */
int signals_catch(void);

/* In a child: makes them as this process found them. */
void signals_restore(void);

/* Passes those that wait on to `command`, unless that is 0. Returns whether one of them may
 * announce a SIGKILL. */
bool signals_take(pid_t command);

/* The first signal that has asked this process to stop, or 0. */
int signals_interruption(void);

/* Such as "SIGTERM". The text lasts until the next call. */
const char *signal_name(int number);

_Noreturn void signal_die_of(int number);

#endif
