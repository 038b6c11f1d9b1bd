/* A go-between calls posix_spawn and exits, which leaves the command to init. The go-between has no
 * exit signal, and so is hidden from the application's wait calls. The command itself could not
 * be, since exec restores SIGCHLD. */
#include "mic/spawn.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* glibc's clone, by the name that ThreadSanitizer does not take for a fork. */
int __clone(int (*run)(void *), void *stack, int flags, void *argument, ...);

enum { STACK_SIZE = 256 * 1024 };

struct plan {
    char *const *command;
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    pid_t child;
};

static int go_between(void *argument) {
    struct plan *plan = argument;
    return posix_spawnp(&plan->child, plan->command[0], &plan->files, &plan->attributes,
                        plan->command, environ);
}

/* It borrows this thread's memory while the thread is suspended, so no handler may run in it. */
static int run_go_between(struct plan *plan) {
    char *stack = malloc(STACK_SIZE);
    if (!stack) return ENOMEM;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int status = 0;
    pid_t id = __clone(go_between, stack + STACK_SIZE, CLONE_VM | CLONE_VFORK, plan);
    int error = id < 0 ? errno : 0;
    if (id > 0 && waitpid(id, &status, (int)__WCLONE) == id)
        error = WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    free(stack);
    return error;
}

static int prepare(struct plan *plan, int stream, int complaints) {
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&plan->attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&plan->attributes, &signals);
    /* With no terminal it cannot prompt, and Ctrl-C leaves the counts for the program to read. */
    posix_spawnattr_setflags(&plan->attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);
    int error = posix_spawn_file_actions_adddup2(&plan->files, stream, STDIN_FILENO);
    if (!error) error = posix_spawn_file_actions_adddup2(&plan->files, stream, STDOUT_FILENO);
    if (!error) error = posix_spawn_file_actions_adddup2(&plan->files, complaints, STDERR_FILENO);
#if __GLIBC_PREREQ(2, 34)
    if (!error) error = posix_spawn_file_actions_addclosefrom_np(&plan->files, STDERR_FILENO + 1);
#endif
    return error;
}

int spawn_detached(char *const *command, int stream, int complaints, pid_t *group) {
    struct plan plan = {.command = command};
    posix_spawn_file_actions_init(&plan.files);
    posix_spawnattr_init(&plan.attributes);
    int error = prepare(&plan, stream, complaints);
    if (!error) error = run_go_between(&plan);
    posix_spawnattr_destroy(&plan.attributes);
    posix_spawn_file_actions_destroy(&plan.files);
    *group = plan.child;
    return error;
}
