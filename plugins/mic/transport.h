/* A running command, such as ssh, and the bytes to and from it. All but transport_start is safe in
 * a signal handler. */
#ifndef PLUGINS_MIC_TRANSPORT_H
#define PLUGINS_MIC_TRANSPORT_H

#include "common/descriptor.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct transport {
    bool is_open;
    struct kept_descriptor stream;     /* its standard input and output */
    struct kept_descriptor complaints; /* its standard error */
    pid_t group;
    char last_words[400]; /* the end of what it has written to standard error */
} transport_t;

enum { NANOSECONDS = 1000000000, TRANSPORT_ENDED = -1, TRANSPORT_LATE = -2 };

/* The clock of every deadline, in nanoseconds. */
int64_t transport_now(void);

/* Returns 0 or an errno value. A wait looks at its deadline once in each `tick`. */
int transport_start(transport_t *transport, char *const *command, int64_t tick);

/* Each returns how many bytes it moved, at least 1, or else TRANSPORT_ENDED or TRANSPORT_LATE. */
ssize_t transport_send(transport_t *transport, const void *bytes, size_t size, int64_t deadline);
ssize_t transport_receive(transport_t *transport, void *bytes, size_t size, int64_t deadline);

/* Whether the program has left the stream open. Ask before each exchange. */
bool transport_is_intact(const transport_t *transport);

/* Whether it has neither ended nor sent anything that is still unread. */
bool transport_is_quiet(const transport_t *transport);

void transport_forget_words(transport_t *transport);

/* Ends its input, gives it `grace` nanoseconds to exit, and then kills it with its children. */
void transport_stop(transport_t *transport, int64_t grace);

/* For a forked child: closes the descriptors and leaves the command alone. */
void transport_abandon(transport_t *transport);

#endif
