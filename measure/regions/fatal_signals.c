#include "measure/regions/fatal_signals.h"

#include "measure/regions/saving.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static const char *const NAMES[NSIG] = {[SIGTERM] = "SIGTERM",
                                        [SIGINT] = "SIGINT",
                                        [SIGHUP] = "SIGHUP",
                                        [SIGXCPU] = "SIGXCPU",
                                        [SIGABRT] = "SIGABRT"};

static sighandler_t handler_of(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 ? action.sa_handler : SIG_IGN;
}

/* A handler that the program has installed since may call the one that it found. The signal is then
 * the program's, and must not end it. */
static void write_and_die(int number) {
    sighandler_t installed = handler_of(number);
    if (installed != write_and_die && installed != SIG_DFL) return;
    int saved_errno = errno;
    saving_before_death(NAMES[number]);
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, number);
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    pthread_sigmask(SIG_UNBLOCK, &own, NULL);
    raise(number);
    saving_resume(); /* a debugger has kept it back */
    errno = saved_errno;
}

void fatal_signals_catch(void) {
    struct sigaction action = {.sa_handler = write_and_die, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    bool is_init = getpid() == 1; /* of a container: the kernel drops what it does not handle */
    for (int number = 1; number < NSIG; number++)
        if (NAMES[number] && (!is_init || number == SIGABRT) && handler_of(number) == SIG_DFL)
            sigaction(number, &action, NULL);
}

static int handled_here(bool is_fatal) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < NSIG; number++) {
        if ((is_fatal && !NAMES[number]) || sigismember(&blocked, number) != 1) continue;
        sighandler_t handler = handler_of(number);
        if (handler != SIG_DFL && handler != SIG_IGN && handler != write_and_die) return number;
    }
    return 0;
}

const char *fatal_signal_handled_here(void) { return NAMES[handled_here(true)]; }
bool any_signal_is_handled_here(void) { return handled_here(false) != 0; }
