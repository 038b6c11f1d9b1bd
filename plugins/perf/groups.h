/* Open kernel events, in groups that start, stop and are read together. */
#ifndef PLUGINS_PERF_GROUPS_H
#define PLUGINS_PERF_GROUPS_H

#include "perf/code.h"
#include "perf/files.h"

enum {
    PERF_GROUP_ALONE = -1, /* as a request's group, like any negative one: nothing joins it */
    PERF_NO_POSITION = -1  /* as a request's position: opened only to lead, or to keep time */
};

/* One kernel event to open. */
typedef struct {
    const perf_code_t *code;
    const char *name; /* for messages */
    /* The sample that its count is added to. Several may share one. */
    int position;
    /* Requests with the same `group` and `cpu` are counted together, and the first one leads. */
    int group;
    /* As in papi_set_t. A `cpu` of 0 or more without PAPI_SET_SYSTEM counts the thread only while
     * it runs there. With PAPI_SET_MULTIPLEX the group takes turns and reports its times. Without,
     * it keeps its counters or fails to be read. */
    int thread, cpu, domain;
    unsigned flags;
    /* The counts between two overflows, or 0. */
    uint64_t period;
    /* Ask for reads from user space. */
    bool user_reads;
    /* It counts only while the thread is on one kind of core of a hybrid CPU. */
    bool one_kind_of_core;
    /* Another request for this position covers the same time, on another kind of core. */
    bool repeats_time;
    /* A multiplexed event that counts on only some CPUs must not be scaled up for the time spent
     * on others. It names a timekeeper, by index plus 1: a counter in a group of its own that
     * `keeps_time` on the same CPUs, and whose running time stands for the time enabled. */
    bool keeps_time;
    int timekeeper;
} perf_request_t;

/* Returns a request for one of the set's events, with its options, in group 0. */
perf_request_t perf_request(const papi_set_t *set, size_t position, const perf_code_t *code);

/* Returns the PAPI_DOM_* bits that a request comes to count. */
int perf_request_domain(const perf_request_t *request);

typedef struct {
    int fd;
    int position, group, cpu;
    int leader, next; /* indices; `next` is the group's following member, or 0 */
    int size;         /* in a leader, the number of events in its group; otherwise 0 */
    int timekeeper;
    bool timed, read_as_group, repeats_time;
    bool checked_by_time, has_gap; /* it must have run whenever enabled; it has not */
} perf_counter_t;

/* All zero when empty. The counters are in the order that they were added. */
typedef struct {
    perf_counter_t *counters;
    size_t count, capacity;
    bool awaits_exec;
} perf_groups_t;

/* Opens one event, stopped. A failure is explained and changes nothing. */
int perf_groups_add(perf_groups_t *groups, const perf_request_t *request);

/* Likewise, once for each of `cpus`, counting all work there. */
int perf_groups_add_on_cpus(perf_groups_t *groups, const perf_request_t *request,
                            const perf_cpus_t *cpus);

/* Closes the counters from index `count` on, to undo a failed extension. With 0 it frees
 * everything. Safe in a forked child. */
void perf_groups_truncate(perf_groups_t *groups, size_t count);

/* The rest is safe in a signal handler. Totals are 0 when opened and move only while started. */
int perf_groups_start(perf_groups_t *groups);
int perf_groups_stop(const perf_groups_t *groups);

/* Zeroes `count` samples and adds each counter to its own, with one system call for a group. */
int perf_groups_read(const perf_groups_t *groups, papi_sample_t *samples, size_t count);

/* Adds just the group that counter number `leader` leads. */
int perf_groups_read_one(const perf_groups_t *groups, size_t leader, papi_sample_t *samples);

#endif
