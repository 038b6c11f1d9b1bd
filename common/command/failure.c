/* Messages, exit statuses, and allocation that cannot fail. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/command/internal.h"
#include "common/message/message.h"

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

/* Or the next file to be opened would take the number, and get what is printed. A write to standard
 * output still fails, and a command still finds them closed. */
static void hold_closed_descriptors(void) {
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++)
        if (fcntl(number, F_GETFD) < 0)
            (void)open("/dev/null", O_CLOEXEC | (number == STDERR_FILENO ? O_WRONLY : O_RDONLY));
}

void failure_begin(const tool_t *tool) {
    hold_closed_descriptors();
    tool_name = tool->name;
    if (tool->failure_status) failure_status = tool->failure_status;
    atexit(finish_exit_status);
}

static void say(const char *format, va_list arguments, const char *reason) {
    fflush(stdout);
    char *text;
    bool has_text = vasprintf(&text, format, arguments) >= 0;
    message_print(tool_name, ": ", has_text ? text : format, reason ? ": " : NULL, reason, NULL);
    if (has_text) free(text);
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
    message_print("Try '", tool_name, " --help'.", NULL);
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
