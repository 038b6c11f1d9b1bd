/* One clause, tried in a process of its own. */
#ifndef TOOLS_PAPI_PLUGIN_CHECK_TRIAL_H
#define TOOLS_PAPI_PLUGIN_CHECK_TRIAL_H

enum verdict { VERDICT_NONE, VERDICT_KEPT, VERDICT_BROKEN, VERDICT_UNTRIED };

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

/* Says what the plugin is about to do, in case it never returns. `step` is a literal. */
void now_in(const char *step);

#endif
