/* Work in a forked child, where cmocka's assertions cannot be used. */
#ifndef TESTS_SUPPORT_CHILD_H
#define TESTS_SUPPORT_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

/* Ends the child, with the place and the library's detail on standard error. */
#define child_needs(condition) ((condition) ? (void)0 : child_fail(#condition, __FILE__, __LINE__))
_Noreturn void child_fail(const char *condition, const char *file, int line);

/* The child ends with the status 0 when `work` returns, and is killed if it takes 30 s. */
pid_t child_start(void (*work)(void));
/* Returns its exit status, or 128 and the signal. */
int child_wait(pid_t child);

static inline bool succeeds_in_child(void (*work)(void)) {
    return child_wait(child_start(work)) == 0;
}

#endif
