#include "papi_stat/child.h"

#include "common/command/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 126, NOT_FOUND = 127, KILLED = 128 };

static int signal_queue;
static bool is_interrupted;

/* As this process found them, for the command. */
static sigset_t first_mask;
static sighandler_t first_child_action;

static _Noreturn void fail_system(const char *what) {
    tool_fail("cannot %s: %s", what, strerror(errno));
}

void signals_catch(void) {
    static const int signals[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < COUNT_OF(signals); i++) sigaddset(&caught, signals[i]);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&caught, SIGHUP);
    signal_queue = signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
    if (signal_queue < 0) fail_system("watch for signals");
    /* A reader of the intervals that goes away must not leave the command an orphan. */
    sigaddset(&caught, SIGPIPE);
    sigprocmask(SIG_BLOCK, &caught, &first_mask);
    first_child_action = signal(SIGCHLD, SIG_DFL);
}

bool signals_interrupted(void) { return is_interrupted; }

static _Noreturn void become_command(char **command, int gate, int errors) {
    char go;
    if (read(gate, &go, 1) == 1) {
        signal(SIGCHLD, first_child_action);
        sigprocmask(SIG_SETMASK, &first_mask, NULL);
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

static void take_signals(const struct child *child) {
    for (struct signalfd_siginfo info; read(signal_queue, &info, sizeof info) == sizeof info;) {
        int number = (int)info.ssi_signo;
        if (number == SIGCHLD) continue;
        is_interrupted |= number != SIGUSR1 && number != SIGUSR2;
        /* A terminal sends these to the command itself. */
        bool is_typed = info.ssi_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);
        if (child->pid && !is_typed) kill(child->pid, number);
    }
}

static bool has_ended(struct child *child) {
    if (wait4(child->pid, &child->status, WNOHANG, &child->usage) <= 0) return false;
    int error;
    if (read(child->errors, &error, sizeof error) == sizeof error) {
        tool_warn("cannot run %s: %s", child->command[0], strerror(error));
        exit(error == ENOENT ? NOT_FOUND : CANNOT_RUN);
    }
    close(child->errors);
    return true;
}

bool child_wait_until(struct child *child, pid_t watched, long long deadline) {
    /* Linux before 5.3 has no descriptors for processes, and is asked now and then. */
    static const long long ASKING_NANOSECONDS = 50000000;
    if (child->pid) watched = 0;
    struct pollfd sources[] = {
        {.fd = signal_queue, .events = POLLIN},
        {.fd = watched ? (int)syscall(SYS_pidfd_open, watched, 0) : -1, .events = POLLIN}};
    bool is_over = false;
    for (long long left = 1; !is_over && left > 0;) {
        left = deadline - PAPI_get_real_nsec();
        long long nap = left < 0 ? 0 : left;
        if (watched && sources[1].fd < 0 && nap > ASKING_NANOSECONDS) nap = ASKING_NANOSECONDS;
        ppoll(sources, 2, &(struct timespec){nap / 1000000000, nap % 1000000000}, NULL);
        take_signals(child);
        is_over = child->pid ? has_ended(child)
                             : is_interrupted || sources[1].revents ||
                                   (watched && kill(watched, 0) != 0 && errno == ESRCH);
    }
    if (sources[1].fd >= 0) close(sources[1].fd);
    return !is_over;
}

int child_exit_status(const struct child *child) {
    return WIFSIGNALED(child->status) ? KILLED + WTERMSIG(child->status)
                                      : WEXITSTATUS(child->status);
}

void child_exit_alike(const struct child *child) {
    if (WIFSIGNALED(child->status)) {
        int number = WTERMSIG(child->status);
        sigset_t only;
        sigemptyset(&only);
        sigaddset(&only, number);
        fflush(NULL);
        prctl(PR_SET_DUMPABLE, 0); /* a core file of ours would replace that of the command */
        signal(number, SIG_DFL);
        raise(number);
        sigprocmask(SIG_UNBLOCK, &only, NULL);
    }
    exit(child_exit_status(child));
}
