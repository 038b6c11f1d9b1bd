#include "papi_stat/child.h"

#include "papi_stat/signals.h"
#include "papi_stat/tasks.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef SYS_pidfd_open /* from Linux 5.3 on, with this number on both architectures */
#define SYS_pidfd_open 434
#endif

enum { CANNOT_RUN = 126, NOT_FOUND = 127, KILLED = 128, ASKING_NANOSECONDS = 50000000 };

static int signal_queue;
static struct rlimit first_file_limit;

/* The attached processes that have not been seen to end. Only the last is watched. */
static struct numbers awaited;
static int watched = -1;

static _Noreturn void fail_system(const char *what) {
    tool_fail("cannot %s: %s", what, strerror(errno));
}

static _Noreturn void fail_to_run(const char *program, int error) {
    tool_warn("cannot run %s: %s", program, strerror(error));
    exit(error == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

static int error_of_running(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0) return errno;
    return S_ISREG(file.st_mode) && euidaccess(path, X_OK) == 0 ? 0 : EACCES;
}

/* What execvp will say, known before any result has been replaced. */
static int error_of_searching(const char *program) {
    const char *folders = getenv("PATH");
    if (strchr(program, '/') || !*program) return error_of_running(program);
    if (!folders) return 0;
    for (int verdict = ENOENT;; folders++) {
        int length = (int)strcspn(folders, ":");
        char *path = tool_format("%.*s%s%s", length, folders, length ? "/" : "", program);
        int error = error_of_running(path);
        free(path);
        if (error == 0 || error == EACCES) verdict = error;
        if (error == 0 || !*(folders += length)) return verdict;
    }
}

void child_prepare(const struct subject *subject) {
    signal_queue = signals_catch();
    int error = *subject->command ? error_of_searching(*subject->command) : 0;
    if (error) fail_to_run(*subject->command, error);
    awaited = subject->processes;
    getrlimit(RLIMIT_NOFILE, &first_file_limit);
    rlim_t most = first_file_limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){most, most});
}

static _Noreturn void become_command(char **command, int gate, int errors) {
    char go;
    if (read(gate, &go, 1) == 1) {
        setrlimit(RLIMIT_NOFILE, &first_file_limit);
        signals_restore();
        execvp(command[0], command);
        (void)!write(errors, &errno, sizeof errno);
    }
    _exit(NOT_FOUND);
}

struct child child_fork(char **command) {
    if (!*command) return (struct child){0};
    int gate[2], errors[2];
    if (pipe2(gate, O_CLOEXEC) != 0 || pipe2(errors, O_CLOEXEC | O_NONBLOCK) != 0)
        fail_system("make a pipe");
    pid_t pid = fork();
    if (pid < 0) fail_system("start a process");
    if (pid == 0) {
        close(gate[1]);
        become_command(command, gate[0], errors[1]);
    }
    close(gate[0]);
    close(errors[1]);
    return (struct child){command, pid, .gate = gate[1], .errors = errors[0]};
}

void child_release(struct child *child) {
    if (!child->pid) return;
    (void)!write(child->gate, "", 1); /* if it has been killed, the wait says so */
    close(child->gate);
}

static bool has_ended(struct child *child) {
    if (wait4(child->pid, &child->status, WNOHANG, &child->usage) <= 0) return false;
    int error;
    if (read(child->errors, &error, sizeof error) == sizeof error)
        fail_to_run(child->command[0], error);
    close(child->errors);
    return true;
}

/* Linux before 5.3 has no descriptors for processes, and is asked now and then. */
static bool have_all_ended(void) {
    if (awaited.count == 0) return false;
    for (; awaited.count > 0; awaited.count--) {
        int process = awaited.items[awaited.count - 1];
        if (watched < 0) watched = (int)syscall(SYS_pidfd_open, process, 0);
        if (watched < 0 ? process_is_live(process)
                        : poll(&(struct pollfd){watched, .events = POLLIN}, 1, 0) <= 0)
            return false;
        if (watched >= 0) close(watched);
        watched = -1;
    }
    return true;
}

enum news child_wait_until(struct child *child, long long deadline) {
    if (!child->pid && have_all_ended()) return NEWS_END;
    struct pollfd sources[] = {{signal_queue, .events = POLLIN}, {watched, .events = POLLIN}};
    long long nap = MAX(0, deadline - PAPI_get_real_nsec());
    if (!child->pid && awaited.count > 0 && watched < 0) nap = MIN(nap, ASKING_NANOSECONDS);
    ppoll(sources, COUNT_OF(sources), &(struct timespec){nap / 1000000000, nap % 1000000000}, NULL);
    bool warns = signals_take(child->pid);
    if (child->pid ? has_ended(child) : signals_interruption() || have_all_ended()) return NEWS_END;
    return warns ? NEWS_WARNING : NEWS_NONE;
}

int child_exit_status(const struct child *child) {
    return WIFSIGNALED(child->status) ? KILLED + WTERMSIG(child->status)
                                      : WEXITSTATUS(child->status);
}

void child_exit_alike(const struct child *child) {
    if (WIFSIGNALED(child->status)) signal_die_of(WTERMSIG(child->status));
    exit(child_exit_status(child));
}
