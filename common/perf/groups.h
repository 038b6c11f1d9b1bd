/* Open kernel events, in groups that start, stop and are read together. */
#ifndef COMMON_PERF_GROUPS_H
#define COMMON_PERF_GROUPS_H

#include "common/perf/code.h"
#include "common/perf/descriptor.h"
#include "common/perf/pmu.h"

#include <unistd.h>

enum {
    PERF_GROUP_ALONE = -1, /* as a request's group, like any negative one: nothing joins it */
    PERF_NO_POSITION = -1  /* as a request's position: opened only to lead, or to keep time */
};

/* One kernel event to open. */
typedef struct {
    const perf_code_t *code; /* lasts as long as the counter */
    const char *name;        /* for messages */
    /* The sample that its count is added to. Several may share one. */
    int position;
    /* Requests with the same `group` and `cpu` are counted together, and the first one leads. */
    int group;
    /* As in papi_set_t. A `cpu` of 0 or more without PAPI_SET_SYSTEM counts the thread only while
     * it runs there. With PAPI_SET_MULTIPLEX the group takes turns and reports its times. Without,
     * it keeps its counters or fails to be read. */
    int thread, cpu, domain;
    unsigned flags;
    /* Further threads to count likewise, each in groups of its own. */
    const int *descendants;
    size_t descendant_count;
    bool is_of_descendant;
    /* The counts between two overflows, or 0. */
    uint64_t period;
    /* Ask for reads from user space. */
    bool user_reads;
    /* On a hybrid CPU, the kind of core that it counts on; otherwise NULL. */
    const perf_pmu_t *core_kind;
    /* Another request for this position covers the same time, on another kind of core. */
    bool repeats_time;
    /* A multiplexed event that counts on only some CPUs must not be scaled up for the time spent
     * on others. This is then the negative `group` of its timekeepers: counters for those CPUs,
     * whose running times add up to its time enabled. Otherwise it is 0. */
    int timekeepers;
    bool keeps_time;
} perf_request_t;

/* Returns a request for one of the set's events, with its options, in group 0. */
perf_request_t perf_request(const papi_set_t *set, size_t position, const perf_code_t *code);

/* Returns the PAPI_DOM_* bits that a request comes to count. */
int perf_request_domain(const perf_request_t *request);

typedef struct {
    perf_descriptor_t descriptor;
    const perf_code_t *code;
    const perf_pmu_t *core_kind;
    int position, group, thread, cpu;
    int leader, next; /* indices; `next` is the group's following member, or 0 */
    int size;         /* in a leader, the number of events in its group; otherwise 0 */
    int timekeepers;
    bool keeps_time, takes_turns, is_of_descendant;
    bool timed, read_as_group, repeats_time;
    bool checked_by_time, has_gap; /* it must have run whenever enabled; it has not */
} perf_counter_t;

/* All zero when empty. The counters are in the order that they were added. */
typedef struct {
    perf_counter_t *counters;
    size_t count, capacity;
    bool awaits_exec, uses_cores;
    bool is_checked_by_time; /* it must never lose its counters, and is not pinned */
} perf_groups_t;

/* Opens one event, stopped. A failure is explained and changes nothing. Nothing is opened where
 * there is nothing to count: a kind of core without CPUs, or a descendant that has ended. A
 * multiplexed group that is full is followed by another, unless it has PAPI_SET_TOGETHER. */
int perf_groups_add(perf_groups_t *groups, const perf_request_t *request);

/* Likewise, once for each of `cpus`, counting all work there. */
int perf_groups_add_on_cpus(perf_groups_t *groups, const perf_request_t *request,
                            const perf_cpus_t *cpus);

/* Fails with PAPI_ECNFLCT if the set would not get its counters, now that it has those from index
 * `first` on, which end with the event `name`. */
int perf_groups_check_room(const perf_groups_t *groups, size_t first, const char *name);

/* Closes the counters from index `count` on, to undo a failed extension. With 0 it frees
 * everything. Safe in a forked child. */
void perf_groups_truncate(perf_groups_t *groups, size_t count);

/* The rest is safe in a signal handler. Totals are 0 when opened and move only while started. */
int perf_groups_start(perf_groups_t *groups);
int perf_groups_stop(const perf_groups_t *groups);

/* Zeroes `count` samples and adds each counter to its own, with one system call for a group. */
int perf_groups_read(const perf_groups_t *groups, papi_sample_t *samples, size_t count);

/* Reads `count` words from a leader into `words`, which has room for one more. A file that has
 * taken its number gives itself away by filling that, or by its first word. */
static inline long perf_counter_read(const perf_counter_t *counter, uint64_t *words, size_t count) {
    return read(perf_descriptor_number(&counter->descriptor), words, (count + 1) * sizeof *words);
}

/* Records a read that gave `got` bytes, or -1, and returns its PAPI code. */
int perf_counter_fail_to_read(perf_counter_t *counter, long got);

/* Adds just the group that counter number `leader` leads. */
int perf_groups_read_one(const perf_groups_t *groups, size_t leader, papi_sample_t *samples);

#endif
