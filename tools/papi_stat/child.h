/* The command, and waiting for it or for an attached process. */
#ifndef TOOLS_PAPI_STAT_CHILD_H
#define TOOLS_PAPI_STAT_CHILD_H

#include <stdbool.h>
#include <sys/resource.h>
#include <sys/types.h>

struct child {
    char **command;
    pid_t pid;        /* 0 if there is no command */
    int gate, errors; /* pipes: lets it go on to exec, and tells why that failed */
    int status;       /* as from wait */
    struct rusage usage;
};

/* From here on, signals are passed to the command, or end the wait if there is none. */
void signals_catch(void);
/* Whether one has asked this process to stop. */
bool signals_interrupted(void);

/* The child waits before its exec. If this process exits first, the command never runs. */
struct child child_fork(char **command);
void child_release(struct child *child);

/* Waits until that time of PAPI_get_real_nsec, and returns true. Returns false sooner if the
 * command or, with no command, the process `watched` has ended. Exits if the command could not be
 * run. */
bool child_wait_until(struct child *child, pid_t watched, long long deadline);

/* What a shell would show. */
int child_exit_status(const struct child *child);

/* Ends this process in the way that the command ended. */
_Noreturn void child_exit_alike(const struct child *child);

#endif
