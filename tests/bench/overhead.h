/* What the parts of the overhead benchmark share. */
#ifndef TESTS_BENCH_OVERHEAD_H
#define TESTS_BENCH_OVERHEAD_H

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition))
_Noreturn void give_up(const char *what);

enum { MAX_EVENTS = 16 };
extern char **events;
extern int event_count;

typedef struct {
    const char *name;
    /* The operation is timed many times over; once in a new process; with that process's start and
     * end; or it is the process's peak memory that is measured. */
    enum { REPEATED, FRESH_CALL, FRESH_PROCESS, FRESH_RSS } method;
    enum { ONE_EVENT, ALL_EVENTS } width;
    void (*prepare)(void), (*operation)(void);
} figure_t;

/* Each ends with a NULL name. */
extern const figure_t papi_figures[], kernel_figures[];

/* Returns a descriptor, or -1. `leader` is one too. */
int open_kernel_event(const char *name, int leader);

#endif
