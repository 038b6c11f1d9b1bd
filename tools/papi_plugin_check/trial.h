/* One clause, tried in a process of its own. */
#ifndef TOOLS_PAPI_PLUGIN_CHECK_TRIAL_H
#define TOOLS_PAPI_PLUGIN_CHECK_TRIAL_H

#include <sys/types.h>

enum verdict { VERDICT_NONE, VERDICT_KEPT, VERDICT_BROKEN, VERDICT_UNTRIED, VERDICT_UNUSED };

struct outcome {
    enum verdict verdict;
    char message[2048];
};

/* The clause is kept if the function returns. A crash, an exit or a time-out breaks it. */
struct outcome run_trial(void (*clause)(void), double seconds);

/* The rest is for the clause, in any of its threads. */

_Noreturn void conclude(enum verdict verdict, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define broken(...) conclude(VERDICT_BROKEN, __VA_ARGS__)
#define untried(...) conclude(VERDICT_UNTRIED, __VA_ARGS__)
/* The clause is about a feature that the plugin does without. */
#define not_used(...) conclude(VERDICT_UNUSED, __VA_ARGS__)

/* Waits for a child of the clause, and ends the trial as the child did unless that exited with 0
 * and no verdict. */
void await_part_of_trial(pid_t child);

/* Says what the plugin is about to do, in case it never returns. `step` is a literal. */
void now_in(const char *step);

#endif
