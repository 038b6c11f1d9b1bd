/* Failures: each leaves its code and a message for the calling thread. */
#ifndef CORE_BASE_ERROR_H
#define CORE_BASE_ERROR_H

#include <papi.h>
#include <stdbool.h>

enum { DETAIL_SIZE = 2048 };

/* Records a failure and returns `code`. `format` is a literal, and its arguments may include the
 * current detail. With no `%` in it nothing is allocated, so a signal handler may call it. Keeps
 * errno. */
int error_record(int code, const char *format, ...) __attribute__((cold, format(printf, 2, 3)));

/* The same for a text that lasts, whatever it holds. Safe in a signal handler. */
int error_record_text(int code, const char *text) __attribute__((cold));

/* Shows the compiler and the analyser that a failure is never PAPI_OK. */
static inline int error_code(int code) {
    if (code >= 0) __builtin_unreachable();
    return code;
}

#define failure(...) error_code(error_record(__VA_ARGS__))
#define fail_no_memory() failure(PAPI_ENOMEM, "out of memory")
/* `name` is a literal: the argument's name in papi.h. */
#define fail_null(name) failure(PAPI_EINVAL, "`" name "` must not be a null pointer")

/* Forgets the last failure, so that error_pending() tells whether a callee explained its own. */
void error_clear(void);
bool error_pending(void);

/* Failures between these two calls are expected, and are kept from PAPI_set_debug's output. */
void error_mute(void);
void error_unmute(void);

/* PAPI_set_debug's level, and the handler that takes the place of printing. */
PAPI_debug_option_t error_reporting(void);
int error_set_reporting(PAPI_debug_option_t reporting);

#endif
