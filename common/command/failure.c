/* Messages, exit statuses, and allocation that cannot fail. */
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/command/internal.h"

static const char *tool_name = "papi";
static int failure_status = EXIT_FAILURE;
static bool has_failed;

static void finish_exit_status(void) {
    errno = 0;
    if (fflush(stdout) != 0 || ferror(stdout))
        tool_fail_later("cannot write to standard output%s%s", errno ? ": " : "",
                        errno ? strerror(errno) : "");
    if (has_failed) _exit(failure_status);
}

void failure_begin(const tool_t *tool) {
    tool_name = tool->name;
    if (tool->failure_status) failure_status = tool->failure_status;
    atexit(finish_exit_status);
}

static void say(const char *format, va_list arguments, const char *reason) {
    fflush(stdout);
    fprintf(stderr, "%s: ", tool_name);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "%s%s\n", reason ? ": " : "", reason ? reason : "");
}

#define SAY(format, reason)                                                                        \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        say(format, arguments, reason);                                                            \
        va_end(arguments);                                                                         \
    } while (0)

void tool_warn(const char *format, ...) { SAY(format, NULL); }

void tool_fail_later(const char *format, ...) {
    SAY(format, NULL);
    has_failed = true;
}

void tool_fail(const char *format, ...) {
    SAY(format, NULL);
    exit(failure_status);
}

void tool_usage(const char *format, ...) {
    SAY(format, NULL);
    fprintf(stderr, "Try '%s --help'.\n", tool_name);
    exit(failure_status);
}

int tool_check(int result, const char *format, ...) {
    if (result >= 0) return result;
    SAY(format, tool_reason(result));
    exit(failure_status);
}

const char *tool_reason(int code) {
    const char *detail = papillon_error_detail();
    if (*detail) return detail;
    const char *meaning = PAPI_strerror(code);
    return meaning ? meaning : "unknown error";
}

void tool_start_library(void) {
    tool_check(PAPI_library_init(PAPI_VER_CURRENT), "cannot start the library");
}

static void *present(void *memory) {
    if (!memory) tool_fail("out of memory");
    return memory;
}

void *tool_resize(void *memory, size_t count, size_t size) {
    return present(reallocarray(memory, count ? count : 1, size));
}

void *tool_allocate(size_t count, size_t size) { return present(calloc(count ? count : 1, size)); }

char *tool_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return present(length < 0 ? NULL : text);
}

void text_list_add(text_list_t *list, const char *text) {
    list->items = tool_resize(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = text;
}
