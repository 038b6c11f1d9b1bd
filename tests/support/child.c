#include "support/child.h"

#include <errno.h>
#include <papillon.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

void child_fail(const char *condition, const char *file, int line) {
    dprintf(STDERR_FILENO, "%s:%d: not true: %s (%s)\n", file, line, condition,
            papillon_error_detail());
    _exit(1);
}

pid_t child_start(void (*work)(void)) {
    pid_t child = fork();
    if (child != 0) return child;
    signal(SIGSEGV, SIG_DFL); /* cmocka's handler would go on with the next test */
    alarm(30);
    work();
    _exit(0);
}

int child_wait(pid_t child) {
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child) return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
