#include "common/message/message.h"

#include "common/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

static const int RAISED_BY_WRITES[] = {SIGPIPE, SIGXFSZ};
enum { RAISED_COUNT = sizeof RAISED_BY_WRITES / sizeof *RAISED_BY_WRITES };

void write_guard_begin(struct write_guard *guard) {
    guard->saved_errno = errno;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &guard->cancel_state);
    sigset_t raised;
    sigemptyset(&raised);
    for (size_t i = 0; i < RAISED_COUNT; i++) sigaddset(&raised, RAISED_BY_WRITES[i]);
    pthread_sigmask(SIG_BLOCK, &raised, &guard->mask);
    sigpending(&guard->pending);
}

void write_guard_end(const struct write_guard *guard) {
    sigset_t ours;
    sigemptyset(&ours);
    for (size_t i = 0; i < RAISED_COUNT; i++)
        if (!sigismember(&guard->pending, RAISED_BY_WRITES[i]))
            sigaddset(&ours, RAISED_BY_WRITES[i]);
    while (sigtimedwait(&ours, NULL, &(struct timespec){0}) > 0) continue;
    pthread_sigmask(SIG_SETMASK, &guard->mask, NULL);
    pthread_setcancelstate(guard->cancel_state, NULL);
    errno = guard->saved_errno;
}

static bool was_closed[STDERR_FILENO + 1];

__attribute__((constructor(101))) static void note_closed_descriptors(void) {
    int saved_errno = errno;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        was_closed[descriptor] = fcntl(descriptor, F_GETFD) < 0;
    errno = saved_errno;
}

/* One that is closed on exec was opened for another purpose, since a redirection is inherited. */
bool message_may_use(int descriptor) {
    int saved_errno = errno;
    bool may = !was_closed[descriptor] && fcntl(descriptor, F_GETFD) == 0;
    errno = saved_errno;
    return may;
}

/* Most lines fit, and one write keeps them whole among those of other threads and ranks. */
struct line {
    size_t used;
    char text[2048];
};

static void flush(struct line *line) {
    while (write(STDERR_FILENO, line->text, line->used) < 0 && errno == EINTR) continue;
    line->used = 0;
}

static void append(struct line *line, const char *bytes, size_t length) {
    if (line->used + length > sizeof line->text) flush(line);
    memcpy(line->text + line->used, bytes, length);
    line->used += length;
}

static void append_text(struct line *line, const char *text) {
    static const char digits[] = "0123456789abcdef";
    while (*text) {
        unsigned character;
        size_t length = utf8_decode(text, &character);
        if (length > 0 && !utf8_is_control(character))
            append(line, text, length);
        else
            append(line, (char[]){'\\', 'x', digits[character >> 4], digits[character & 15]}, 4);
        text += length > 0 ? length : 1;
    }
}

void message_print(const char *piece, ...) {
    if (!message_may_use(STDERR_FILENO)) return;
    struct write_guard guard;
    write_guard_begin(&guard);
    struct line line;
    line.used = 0;
    va_list pieces;
    va_start(pieces, piece);
    for (; piece; piece = va_arg(pieces, const char *)) append_text(&line, piece);
    va_end(pieces);
    append(&line, "\n", 1);
    flush(&line);
    write_guard_end(&guard);
}
