/* A set under signals, threads and fork. */
#include "clauses.h"
#include "sets.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALS = 50, WORKERS = 4, ROUNDS = 20 };

/* Started by the main thread. */
static struct set running;

static void start_running(void) {
    choose_events();
    open_set(&running);
    start_set(&running);
    read_set(&running);
}

static volatile sig_atomic_t was_signalled;

/* This read may fail, since a device may be in the middle of an answer, but it must return. */
static void read_in_handler(__attribute__((unused)) int number) {
    int saved_errno = errno;
    papi_sample_t samples[MAX_CHOSEN] = {0};
    now_in("a read from a signal handler that had interrupted another");
    plugin.read(&running.shared, samples);
    was_signalled = true;
    errno = saved_errno;
}

void check_signals(void) {
    start_plugin();
    if (may_block_in_read()) not_used("its read may block, so no signal handler calls it");
    start_running();
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = read_in_handler, .sa_flags = SA_RESTART},
              NULL);
    for (int i = 0; i < SIGNALS; i++) {
        was_signalled = false;
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 50 + 3 * i}, NULL);
        while (!was_signalled) read_set(&running);
    }
}

static pthread_barrier_t all_ready;

static void read_from_elsewhere(void) {
    papi_sample_t samples[MAX_CHOSEN] = {0};
    PERFORM(read, &running.shared, samples);
    for (size_t i = 0; i < running.shared.count; i++)
        if (!can_follow(running.events[i], running.last[i].value, samples[i].value))
            broken("%s is lower when another thread reads it", running.events[i]->name);
}

/* Returns its set if it has left it running, for another thread to close. */
static void *work_alongside(void *own) {
    struct set *set = own;
    bool is_open = false;
    for (int round = 0; round < ROUNDS; round++) {
        if (is_open) close_set(set);
        is_open = try_open_set(set, 0, chosen.count);
        pthread_barrier_wait(&all_ready);
        if (is_open) count_once(set);
        read_from_elsewhere();
    }
    if (is_open) start_set(set);
    now_in("thread_exit");
    return is_open ? set : NULL;
}

void check_threads(void) {
    start_plugin();
    if (capabilities.flags & PAPI_CAN_SHARE) not_used("its sessions get one call at a time");
    start_running();
    static struct set sets[WORKERS];
    pthread_t workers[WORKERS];
    pthread_barrier_init(&all_ready, NULL, WORKERS);
    for (int i = 0; i < WORKERS; i++) {
        int error = pthread_create(&workers[i], NULL, work_alongside, &sets[i]);
        if (error) untried("cannot start a thread: %s", strerror(error));
    }
    for (int i = 0; i < WORKERS; i++) {
        void *left_running;
        pthread_join(workers[i], &left_running);
        if (left_running) close_set(left_running);
    }
    read_set(&running);
    close_set(&running);
    finish_plugin();
}

/* Which of the running set's counters a little work moves, one bit for each. */
static unsigned moving_counters(void) {
    read_set(&running);
    struct set before = running;
    do_some_work();
    read_set(&running);
    unsigned moving = 0;
    for (size_t i = 0; i < running.shared.count; i++)
        if (running.events[i]->kind == PAPI_KIND_COUNTER &&
            running.last[i].value != before.last[i].value)
            moving |= 1u << i;
    return moving;
}

void check_fork(void) {
    start_plugin();
    start_running();
    unsigned always_moved = ~0u, moved_since = 0;
    for (int i = 0; i < ROUNDS; i++) always_moved &= moving_counters();
    pid_t child = fork();
    if (child < 0) untried("cannot fork: %s", strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        now_in("after_fork");
        if (plugin.after_fork) plugin.after_fork(host);
        running.shared.flags |= PAPI_SET_FORKED;
        close_set(&running);
        _exit(0);
    }
    int status;
    if (waitpid(child, &status, 0) != child || status != 0)
        broken("a forked child did not survive after_fork and close");
    for (int i = 0; i < ROUNDS; i++) moved_since |= moving_counters();
    /* Only a thread's or a process's own counts follow the work; the node's may stop by chance. */
    if (always_moved && !moved_since && capabilities.flags & (PAPI_CAN_THREAD | PAPI_CAN_PROCESS))
        broken("a forked child's close stopped the parent's counters; see PAPI_SET_FORKED");
}
