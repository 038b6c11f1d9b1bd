#include "mic/host.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

const papi_host_t *mic_host;

/* host->fail keeps the address of a text with no `%`, and allocates for any other. So each text
 * gets a place that outlasts fini, and is reused only after many more failures. */
enum { PLACES = 256 };
static char places[PLACES][REASON_SIZE];
static atomic_uint places_used;
static THREAD_LOCAL const char *last_reason;

int mic_record(int code, const char *format, ...) {
    char *text = places[places_used++ % PLACES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, REASON_SIZE - 1, format, arguments);
    va_end(arguments);
    for (char *at = text; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '\x7f') *at = ' ';
        if (*at == '%') *at = '?';
    }
    last_reason = text;
    mic_host->fail(code, text, 0);
    return code;
}

const char *mic_last_reason(void) { return last_reason ? last_reason : ""; }
