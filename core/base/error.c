#include "base/error.h"

#include "common/message/message.h"
#include "common/thread_local.h"

#include <errno.h>
#include <papillon.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static THREAD_LOCAL int last_code;
static THREAD_LOCAL int mutes;
static THREAD_LOCAL const char *detail; /* a literal, or this thread's buffer */

static pthread_key_t buffer_key;
static bool has_buffer_key;
static atomic_int debug_level, errors_printed;
static _Atomic(PAPI_debug_handler_t) debug_handler;

static void free_buffer(void *buffer) {
    detail = NULL;
    free(buffer);
}

static void create_buffer_key(void) {
    has_buffer_key = pthread_key_create(&buffer_key, free_buffer) == 0;
}

static char *thread_buffer(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_buffer_key);
    if (!has_buffer_key) return NULL;
    char *buffer = pthread_getspecific(buffer_key);
    if (buffer) return buffer;
    buffer = malloc(DETAIL_SIZE);
    if (!buffer || pthread_setspecific(buffer_key, buffer) == 0) return buffer;
    free(buffer);
    return NULL;
}

/* Not inlined, so that its large frame stays off a signal handler's stack. */
__attribute__((noinline, format(printf, 1, 0))) static const char *formatted(const char *format,
                                                                             va_list arguments) {
    char text[DETAIL_SIZE];
    vsnprintf(text, sizeof text, format, arguments);
    char *buffer = thread_buffer();
    return buffer ? memcpy(buffer, text, strlen(text) + 1) : "out of memory for the detail";
}

static void print_last_error(const char *prefix) {
    const char *meaning = PAPI_strerror(last_code), *cause = papillon_error_detail();
    message_print(prefix, *prefix ? ": " : "", meaning ? meaning : "", *cause ? ": " : "", cause,
                  NULL);
}

/* A program that probes thousands of names would bury its own output. */
static void print_unless_flooding(void) {
    enum { MOST_PRINTED = 100 };
    if (errors_printed >= MOST_PRINTED) return;
    print_last_error("PAPI Error");
    if (++errors_printed == MOST_PRINTED)
        message_print("PAPI: no more errors are printed until the next PAPI_set_debug", NULL);
}

static void report_last_error(void) {
    PAPI_debug_handler_t handler = debug_handler;
    papillon_mute_errors(); /* the handler may call the library */
    if (handler)
        handler(last_code);
    else
        print_unless_flooding();
    papillon_unmute_errors();
}

int error_record_text(int code, const char *text) {
    int saved_errno = errno;
    detail = text;
    last_code = code;
    if (debug_level != PAPI_QUIET && mutes == 0) report_last_error();
    errno = saved_errno;
    return code;
}

int papillon_fail(int code, const char *format, ...) {
    int saved_errno = errno;
    va_list arguments;
    va_start(arguments, format);
    const char *text = strchr(format, '%') ? formatted(format, arguments) : format;
    va_end(arguments);
    errno = saved_errno;
    return error_record_text(code, text);
}

void error_clear(void) {
    last_code = PAPI_OK;
    detail = NULL;
}

bool error_pending(void) { return last_code != PAPI_OK; }
void papillon_mute_errors(void) { mutes++; }
void papillon_unmute_errors(void) { mutes--; }

PAPI_debug_option_t error_reporting(void) {
    return (PAPI_debug_option_t){debug_level, debug_handler};
}

int error_set_reporting(PAPI_debug_option_t reporting) {
    if (reporting.level < PAPI_QUIET || reporting.level > PAPI_VERB_ESTOP)
        return failure(PAPI_EINVAL,
                       "the level must be PAPI_QUIET, PAPI_VERB_ECONT or PAPI_VERB_ESTOP");
    errors_printed = 0;
    debug_level = reporting.level;
    debug_handler = reporting.handler;
    return PAPI_OK;
}

int PAPI_set_debug(int level) {
    return error_set_reporting((PAPI_debug_option_t){level, debug_handler});
}

const char *papillon_error_detail(void) { return detail ? detail : ""; }
void PAPI_perror(const char *prefix) { print_last_error(prefix ? prefix : ""); }
