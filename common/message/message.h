/* What the library says on standard error. It is a guest in its process, so a message must not end
 * the program, land in one of its files or command its terminal. All of this is safe in a signal
 * handler and keeps errno. */
#ifndef COMMON_MESSAGE_MESSAGE_H
#define COMMON_MESSAGE_MESSAGE_H

#include <signal.h>
#include <stdbool.h>

/* Prints the pieces, which end in NULL, as one line. Control characters are spelt out. */
void message_print(const char *piece, ...) __attribute__((sentinel));

/* Whether descriptor 1 or 2 may still be what it was when the process began. If it was closed, its
 * number may have gone to any file. */
bool message_may_use(int descriptor);

/* Between these two calls a write fails, and raises no signal, if its pipe has no reader or its
 * file has reached the limit of `ulimit -f`. The thread cannot be cancelled. */
struct write_guard {
    sigset_t mask, pending;
    int cancel_state, saved_errno;
};
void write_guard_begin(struct write_guard *guard);
void write_guard_end(const struct write_guard *guard);

#endif
