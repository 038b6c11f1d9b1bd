/* The least that a plugin's code needs of the library, for tests that call it directly. */
#ifndef TESTS_SUPPORT_PLUGIN_HOST_H
#define TESTS_SUPPORT_PLUGIN_HOST_H

#include <papi_plugin.h>
#include <stdarg.h>
#include <stdio.h>

/* The text of the last failure. */
static char host_failure[4096];

__attribute__((format(printf, 2, 3))) static int keep_failure(int code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(host_failure, sizeof host_failure, format, arguments);
    va_end(arguments);
    return code;
}

static const papi_host_t bare_host = {
    .size = sizeof bare_host, .name = "test", .fail = keep_failure};

#endif
