/* Failures: each leaves its code and a message for the calling thread. */
#ifndef CORE_BASE_ERROR_H
#define CORE_BASE_ERROR_H

#include "common/failure.h"

#include <stdbool.h>

enum { DETAIL_SIZE = 2048 };

/* As papillon_fail, for a text that lasts, whatever it holds. Safe in a signal handler. */
int error_record_text(int code, const char *text) __attribute__((cold));

/* Forgets the last failure, so that error_pending() tells whether a callee explained its own. */
void error_clear(void);
bool error_pending(void);

/* PAPI_set_debug's level, and the handler that takes the place of printing. */
PAPI_debug_option_t error_reporting(void);
int error_set_reporting(PAPI_debug_option_t reporting);

#endif
