#include "papi_stat/signals.h"

#include "common/command/tool.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

static int queue, interruption;
static sigset_t first_mask;
static sighandler_t first_child_action;

int signals_catch(void) {
    static const int job_control[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT};
    sigset_t caught;
    sigfillset(&caught);
    for (size_t i = 0; i < COUNT_OF(job_control); i++) sigdelset(&caught, job_control[i]);
    struct sigaction hangup; /* as under nohup */
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN)
        sigdelset(&caught, SIGHUP);
    queue = signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
    if (queue < 0) tool_fail("cannot watch for signals: %s", strerror(errno));
    sigprocmask(SIG_BLOCK, &caught, &first_mask);
    first_child_action = signal(SIGCHLD, SIG_DFL);
    return queue;
}

void signals_restore(void) {
    signal(SIGCHLD, first_child_action);
    sigprocmask(SIG_SETMASK, &first_mask, NULL);
}

/* The others are what batch systems warn with, or have a meaning that only the command knows. */
static bool asks_to_stop(int number) {
    return number != SIGUSR1 && number != SIGUSR2 && number != SIGURG && number != SIGWINCH &&
           number < SIGRTMIN;
}

/* A terminal sends these to the command itself. */
static bool is_from_terminal(const struct signalfd_siginfo *info) {
    int number = (int)info->ssi_signo;
    return info->ssi_code == SI_KERNEL &&
           (number == SIGINT || number == SIGQUIT || number == SIGWINCH);
}

bool signals_take(pid_t command) {
    bool warns = false;
    for (struct signalfd_siginfo info; read(queue, &info, sizeof info) == sizeof info;) {
        int number = (int)info.ssi_signo;
        /* A write of ours that fails raises SIGPIPE or SIGXFSZ, in our own name. */
        if (number == SIGCHLD || (pid_t)info.ssi_pid == getpid()) continue;
        if (!interruption && asks_to_stop(number)) interruption = number;
        if (is_from_terminal(&info)) continue;
        warns |= number != SIGWINCH;
        bool is_our_limit = number == SIGXCPU && info.ssi_code == SI_KERNEL;
        if (command && !is_our_limit) kill(command, number);
    }
    return warns;
}

int signals_interruption(void) { return interruption; }

const char *signal_name(int number) {
#define NAMED(signal) [signal] = #signal
    static const char *const names[NSIG] = {
        NAMED(SIGHUP),  NAMED(SIGINT),  NAMED(SIGQUIT), NAMED(SIGILL),  NAMED(SIGTRAP),
        NAMED(SIGABRT), NAMED(SIGBUS),  NAMED(SIGFPE),  NAMED(SIGKILL), NAMED(SIGUSR1),
        NAMED(SIGSEGV), NAMED(SIGUSR2), NAMED(SIGPIPE), NAMED(SIGALRM), NAMED(SIGTERM),
        NAMED(SIGXCPU), NAMED(SIGXFSZ), NAMED(SIGPROF), NAMED(SIGSYS),  NAMED(SIGPWR)};
    static char text[32];
    if (names[number]) return names[number];
    snprintf(text, sizeof text, "signal %d", number);
    return text;
}

void signal_die_of(int number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    fflush(NULL);
    prctl(PR_SET_DUMPABLE, 0); /* a core file of ours would replace that of the command */
    signal(number, SIG_DFL);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    exit(128 + number); /* the first process of a container is immune */
}
