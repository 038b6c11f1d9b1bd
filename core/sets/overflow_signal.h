/* The signal handler that turns a plugin's signal, or a timer's, into a call of the user's. */
#ifndef CORE_SETS_OVERFLOW_SIGNAL_H
#define CORE_SETS_OVERFLOW_SIGNAL_H

#include <signal.h>
#include <stdbool.h>

static inline int overflow_signal(void) { return SIGRTMIN + 2; }

/* The handler stays for good, since a signal may still be queued. It passes signals that are not
 * ours to the handler that it replaced. */
int dispatch_install(void);

/* Whether the caller is a user's overflow handler. */
bool overflow_is_handling(void);

#endif
