/* Two threads call exit from the program's own handler of SIGTERM, inside a region. */
#include <papi.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void leave(int number) {
    exit(number - SIGTERM); // NOLINT(bugprone-signal-handler): as users do
}

static pthread_t second;

static void *wait_for_ever(void *unused) {
    while (!unused) pause();
    return unused;
}

/* It runs before the library's destructor, and never lets that have its turn. */
__attribute__((destructor)) static void signal_again(void) {
    pthread_kill(second, SIGTERM); // NOLINT(bugprone-bad-signal-to-kill-thread)
    wait_for_ever(NULL);
}

int main(void) {
    signal(SIGTERM, leave);
    pthread_create(&second, NULL, wait_for_ever, NULL);
    PAPI_hl_region_begin("open");
    raise(SIGTERM);
}
