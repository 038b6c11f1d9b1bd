/* A plan's events on one target: an event set for each component, read as one. */
#ifndef MEASURE_COLLECTOR_H
#define MEASURE_COLLECTOR_H

#include "common/ticker/ticker.h"
#include "measure/plan.h"
#include "measure/version.h"

#include <pthread.h>

enum { REFUSAL_SIZE = 2048 };

struct target {
    enum { TARGET_OWN_THREAD, TARGET_TASK, TARGET_ALL_CPUS } kind;
    int thread;      /* TARGET_TASK: this thread, and all that it starts */
    bool from_exec;  /* TARGET_TASK */
    bool is_one_cpu; /* TARGET_ALL_CPUS: just the next */
    unsigned cpu;
    bool is_further_thread; /* events of the process and the node are elsewhere, and 0 here */
    bool is_multiplexed;    /* where the component can */
};

struct collector {
    struct target target;
    const struct plan *plan;
    struct component_set *sets; /* by scope, the thread's first, and then by component */
    size_t set_count;
    /* TARGET_TASK: the time that it has run, which the caller updates before each read; or NULL */
    const long long *cpu_time;
    long long *base;   /* a reading: what the sets had counted when they were last reset */
    long long *latest; /* the last reading, for the events that have a set */
    bool is_bypassed;
    long long *values;
    double *shares;
    struct history *histories;
    /* Other threads read the sets too. Those that change the above take the lock, and those that
     * cannot look at the version, which covers resets. */
    pthread_mutex_t lock;
    atomic_uint version;
    unsigned generation;
    clockid_t thread_clock;
    bool may_block; /* one of the sets does */
    struct ticker ticker;
    char refusal[REFUSAL_SIZE]; /* why the last event could not be added */
    bool is_full;               /* whether that is for lack of a counter */
};

/* Add events with plan_add_event if this is the plan's first collector, and else all at once. */
void collector_init(struct collector *collector, const struct plan *plan, struct target target);
bool collector_add_planned(struct collector *collector); /* false if one of them was a problem */
bool collector_add(struct collector *collector, const struct planned_event *event, size_t position);
void collector_drop_counter_group(struct collector *collector, unsigned group);

/* Keeps the reason and returns -1. */
int collector_refuse(struct collector *collector, const char *reason);
const char *collector_reason(const struct collector *collector, const char *event);
void collector_report_refusal(const struct collector *collector, const char *event);

/* A set that fails to start is a problem, and its events have no values. The result is false only
 * if memory is out. Levels are sampled in the background from now on, so the collector must stay in
 * its place until it is closed. */
bool collector_start(struct collector *collector);

/* Reading one set is work that another may count. So at the start of something to be measured the
 * CPU's set is read last, and at its end first. A read that is neither ends no interval for the
 * plugins that compute values over one. */
enum edge { EDGE_START, EDGE_END, EDGE_BETWEEN };
void collector_read(struct collector *collector, enum edge edge, long long *reading);

/* A task's events show that they have lost their turns only if they are read this often. */
enum { COLLECTOR_WATCH_NANOSECONDS = 20000000 };

/* Gives a reading and changes nothing, from any thread or a signal handler. Components that may
 * block are not read, and give their latest values. Returns false after PAPI_shutdown. */
bool collector_peek(const struct collector *collector, long long *reading);

/* Reads those components, from any thread. */
void collector_refresh(struct collector *collector);

/* Returns a set whose PAPI_read gives a reading's values, all plain totals; or PAPI_NULL. The
 * caller may read that in place of the collector, until a read fails. */
int collector_bypass(struct collector *collector);

/* Also after PAPI_shutdown, and twice. */
void collector_close(struct collector *collector);

/* For any event set. The first needs its component assigned, and returns a PAPI status. */
int collector_aim_at_task(int set, const struct target *target);
void collector_destroy_set(int *set);

#endif
