#include "mic/transport.h"

#include "mic/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { OURS, THEIRS };

int64_t transport_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NANOSECONDS + now.tv_nsec;
}

static void close_if_open(int descriptor) {
    if (descriptor >= 0) close(descriptor);
}

/* A program that has closed its standard streams must not find the connection in their place. */
static int make_pair(int *ends) {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return errno;
    int error = 0;
    for (int i = 0; i < 2; i++) {
        int low = ends[i];
        if (low > STDERR_FILENO) continue;
        if ((ends[i] = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) < 0) error = errno;
        close(low);
    }
    return error;
}

/* With these a round trip is one send and one recv, with no poll between them. */
static int set_tick(int stream, int64_t tick) {
    struct timeval time = {tick / NANOSECONDS, tick % NANOSECONDS / 1000};
    bool is_set = setsockopt(stream, SOL_SOCKET, SO_RCVTIMEO, &time, sizeof time) == 0 &&
                  setsockopt(stream, SOL_SOCKET, SO_SNDTIMEO, &time, sizeof time) == 0;
    return is_set ? 0 : errno;
}

int transport_start(transport_t *transport, char *const *command, int64_t tick) {
    int stream[2] = {-1, -1}, complaints[2] = {-1, -1};
    pid_t group = 0;
    int error = make_pair(stream);
    if (!error) error = make_pair(complaints);
    if (!error) error = set_tick(stream[OURS], tick);
    if (!error) error = spawn_detached(command, stream[THEIRS], complaints[THEIRS], &group);
    close_if_open(stream[THEIRS]);
    close_if_open(complaints[THEIRS]);
    if (error) {
        close_if_open(stream[OURS]);
        close_if_open(complaints[OURS]);
        return error;
    }
    *transport = (transport_t){false, descriptor_keep(stream[OURS]),
                               descriptor_keep(complaints[OURS]), group, ""};
    __atomic_store_n(&transport->is_open, true, __ATOMIC_RELEASE); /* for a fork at this moment */
    return 0;
}

/* Also keeps the command from blocking on its standard error. */
static void take_words(transport_t *transport) {
    enum { ENOUGH_ROUNDS = 2048 };
    char *words = transport->last_words, fresh[sizeof transport->last_words - 1];
    if (!descriptor_is_intact(&transport->complaints)) return;
    for (int round = 0; round < ENOUGH_ROUNDS; round++) {
        ssize_t got = recv(transport->complaints.number, fresh, sizeof fresh, MSG_DONTWAIT);
        if (got <= 0) return;
        size_t length = strlen(words), room = sizeof fresh - (size_t)got;
        size_t kept = length < room ? length : room;
        memmove(words, words + length - kept, kept);
        *(char *)mempcpy(words + kept, fresh, (size_t)got) = '\0';
    }
}

void transport_forget_words(transport_t *transport) {
    take_words(transport);
    *transport->last_words = '\0';
}

/* One more try follows the deadline, since this process may have been suspended meanwhile. */
static ssize_t move(transport_t *transport, const void *from, void *to, size_t size,
                    int64_t deadline) {
    for (int flags = MSG_NOSIGNAL;;) {
        ssize_t moved = from ? send(transport->stream.number, from, size, flags)
                             : recv(transport->stream.number, to, size, flags);
        if (moved > 0) return moved;
        if (moved == 0 || (errno != EAGAIN && errno != EINTR)) return TRANSPORT_ENDED;
        if (flags & MSG_DONTWAIT) return TRANSPORT_LATE;
        take_words(transport);
        if (transport_now() >= deadline) flags |= MSG_DONTWAIT;
    }
}

ssize_t transport_send(transport_t *transport, const void *bytes, size_t size, int64_t deadline) {
    return move(transport, bytes, NULL, size, deadline);
}

ssize_t transport_receive(transport_t *transport, void *bytes, size_t size, int64_t deadline) {
    return move(transport, NULL, bytes, size, deadline);
}

bool transport_is_intact(const transport_t *transport) {
    return descriptor_is_intact(&transport->stream);
}

bool transport_is_quiet(const transport_t *transport) {
    return poll(&(struct pollfd){transport->stream.number, POLLIN, 0}, 1, 0) <= 0;
}

/* One that the program has closed tells nothing, and counts as let go. */
static bool is_let_go_by(const struct kept_descriptor *kept, int64_t deadline) {
    if (!descriptor_is_intact(kept)) return true;
    for (;;) {
        int64_t left = deadline - transport_now();
        if (poll(&(struct pollfd){kept->number, 0, 0}, 1,
                 left > 0 ? (int)(left / 1000000) + 1 : 0) > 0)
            return true;
        if (left <= 0) return false;
    }
}

/* It is this process's child only if orphans come here: to a container's first process, or to a
 * subreaper. */
static void reap_if_adopted(pid_t group) {
    enum { TRIES = 50 };
    for (int tries = 0; tries < TRIES;) {
        pid_t reaped = waitpid(-group, NULL, WNOHANG);
        if (reaped < 0) return;
        if (reaped == 0) tries++, poll(NULL, 0, 1);
    }
}

void transport_stop(transport_t *transport, int64_t grace) {
    if (!transport->is_open) return;
    int64_t deadline = transport_now() + grace;
    if (transport_is_intact(transport)) shutdown(transport->stream.number, SHUT_WR);
    take_words(transport);
    bool has_ended = is_let_go_by(&transport->stream, deadline) &&
                     is_let_go_by(&transport->complaints, deadline);
    take_words(transport);
    /* The number of a group that has ended may be another's by now. */
    if (transport->group > 0 && !has_ended) kill(-transport->group, SIGKILL);
    if (transport->group > 0) reap_if_adopted(transport->group);
    transport_abandon(transport);

    char *end = strchr(transport->last_words, '\0');
    while (end > transport->last_words && (unsigned char)end[-1] <= ' ') *--end = '\0';
}

void transport_abandon(transport_t *transport) {
    if (!transport->is_open) return;
    transport->is_open = false;
    descriptor_close(&transport->stream);
    descriptor_close(&transport->complaints);
}
