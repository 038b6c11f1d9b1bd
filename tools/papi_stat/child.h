/* The command, and waiting for it or for attached processes. */
#ifndef TOOLS_PAPI_STAT_CHILD_H
#define TOOLS_PAPI_STAT_CHILD_H

#include "papi_stat/subject.h"

#include <sys/resource.h>
#include <sys/types.h>

struct child {
    char **command;
    pid_t pid;        /* 0 if there is no command */
    int gate, errors; /* pipes: lets it go on to exec, and tells why that failed */
    int status;       /* as from wait */
    struct rusage usage;
};

/* Call this once, before there are threads. It catches the signals and takes all the descriptors
 * that it may, neither of which a command will notice. Exits if the command cannot be run. */
void child_prepare(const struct subject *subject);

/* The child waits before its exec. If this process exits first, the command never runs. */
struct child child_fork(char **command);
void child_release(struct child *child);

enum news {
    NEWS_NONE,
    NEWS_WARNING, /* a signal after which SIGKILL may come */
    NEWS_END      /* of the command or, with none, of the processes or of the user's patience */
};

/* Waits for news, at most until that time of PAPI_get_real_nsec. Exits if the command could not be
 * run. */
enum news child_wait_until(struct child *child, long long deadline);

/* What a shell would show. */
int child_exit_status(const struct child *child);

/* Ends this process in the way that the command ended. */
_Noreturn void child_exit_alike(const struct child *child);

#endif
