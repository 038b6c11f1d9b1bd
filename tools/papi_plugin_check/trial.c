#include "trial.h"

#include "common/command/tool.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Shared with the child. Only the addresses of literals mean the same on both sides. */
static struct {
    struct outcome outcome;
    _Atomic(const char *) step;
    atomic_bool concluding;
} * shared;

void now_in(const char *step) { atomic_store_explicit(&shared->step, step, memory_order_relaxed); }

void conclude(enum verdict verdict, const char *format, ...) {
    while (atomic_exchange(&shared->concluding, true)) pause(); /* another thread was first */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(shared->outcome.message, sizeof shared->outcome.message, format, arguments);
    va_end(arguments);
    shared->outcome.verdict = verdict;
    _exit(0);
}

void await_part_of_trial(pid_t child) {
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (WIFSIGNALED(status)) raise(WTERMSIG(status));
    if (status != 0 || shared->concluding) _exit(WEXITSTATUS(status));
}

static _Noreturn void be_the_child(void (*clause)(void)) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* what the plugin prints is no part of the report */
    signal(SIGSEGV, SIG_DFL);           /* a sanitizer's handler would make it an exit */
    clause();
    conclude(VERDICT_KEPT, "%s", "");
}

static bool ends_within(pid_t child, double seconds, int *status) {
    enum { POLLS_A_SECOND = 1000 };
    for (long polls = 0; polls <= (long)(seconds * POLLS_A_SECOND); polls++) {
        if (waitpid(child, status, WNOHANG) == child) return true;
        usleep(1000000 / POLLS_A_SECOND);
    }
    kill(child, SIGKILL);
    waitpid(child, status, 0);
    return false;
}

struct outcome run_trial(void (*clause)(void), double seconds) {
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) tool_fail("cannot map memory: %s", strerror(errno));
    now_in("loading");
    fflush(stdout);
    signal(SIGCHLD, SIG_DFL); /* if it came ignored, the child's status would be lost */
    pid_t child = fork();
    if (child < 0) tool_fail("cannot start a process: %s", strerror(errno));
    if (child == 0) be_the_child(clause);

    int status = 0;
    bool ended = ends_within(child, seconds, &status);
    struct outcome outcome = shared->outcome;
    const char *step = shared->step;
    munmap(shared, sizeof *shared);
    if (outcome.verdict != VERDICT_NONE) return outcome;

    outcome.verdict = VERDICT_BROKEN;
    if (!ended)
        snprintf(outcome.message, sizeof outcome.message,
                 "it hung in %s: no answer in %g s (see --timeout)", step, seconds);
    else if (WIFSIGNALED(status))
        snprintf(outcome.message, sizeof outcome.message, "it crashed in %s: %s", step,
                 strsignal(WTERMSIG(status)));
    else
        snprintf(outcome.message, sizeof outcome.message,
                 "it ended the process in %s, with status %d", step, WEXITSTATUS(status));
    return outcome;
}
