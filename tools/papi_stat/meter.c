#include "papi_stat/meter.h"

#include "choose.h"
#include "reading.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static void make_plan(struct meter *meter, struct counters *counters, const struct wishes *wishes) {
    struct plan *plan = &meter->plan;
    meter->is_planned = true;
    for (size_t i = 0; i < wishes->events.count; i++)
        choose_events(plan, counters, wishes->events.items[i]);
    for (size_t i = 0; i < wishes->groups.count; i++)
        choose_groups(plan, counters, wishes->groups.items[i]);
    bool is_default = wishes->events.count + wishes->groups.count == 0;
    if (is_default) {
        choose_group_if_possible(plan, counters, "os");
        meter->lacks_hardware = !choose_group_if_possible(plan, counters, "ipc");
        if (!meter->lacks_hardware) choose_group_if_possible(plan, counters, "branches");
    }
    /* A command's times are worth having even so. */
    if (plan->count > 0 || (is_default && counters->target.from_exec)) return;
    if (is_default) tool_fail("nothing can be counted: %s", counters->refusal);
    tool_fail("nothing that was asked for can be counted");
}

/* Returns whether it has every event. */
static bool add_target(struct meter *meter, const struct wishes *wishes, struct target target) {
    meter->threads = tool_resize(meter->threads, meter->count + 1, sizeof *meter->threads);
    struct counters *counters = &meter->threads[meter->count].counters;
    target.is_multiplexed = true;
    target.is_further_thread = meter->count++ > 0;
    counters_init(counters, &meter->plan, target);
    if (meter->is_planned) return counters_add_planned(counters);
    make_plan(meter, counters, wishes);
    return true;
}

/* The threads are listed once: one that starts later is counted through the thread that starts it.
 */
static void add_process(struct meter *meter, const struct wishes *wishes) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    char *folder = tool_format("/proc/%lld/task", wishes->process);
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, NULL);
    if (count < 0)
        tool_fail("cannot attach to process %lld: %s", wishes->process,
                  strerror(errno == ENOENT ? ESRCH : errno));
    for (int i = 0; i < count; i++) {
        struct target target = {TARGET_TASK, .thread = (int)strtol(entries[i]->d_name, NULL, 10)};
        char *path = tool_format("%s/%d", folder, target.thread);
        if (access(path, F_OK) == 0 && !add_target(meter, wishes, target)) {
            if (access(path, F_OK) == 0) tool_fail("cannot attach to thread %d", target.thread);
            counters_close(&meter->threads[--meter->count].counters);
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
    free(folder);
    if (meter->count == 0) tool_fail("process %lld has ended", wishes->process);
}

void meter_open(struct meter *meter, const struct wishes *wishes, int command) {
    if (wishes->process)
        add_process(meter, wishes);
    else if (wishes->all_cpus)
        add_target(meter, wishes, (struct target){.kind = TARGET_ALL_CPUS});
    else
        add_target(meter, wishes, (struct target){TARGET_TASK, command, .from_exec = true});
}

void meter_start(struct meter *meter) {
    size_t width = reading_width(&meter->plan);
    for (size_t i = 0; i < meter->count; i++) {
        if (!counters_start(&meter->threads[i].counters)) tool_fail("out of memory");
        for (enum mark mark = 0; mark < MARKS; mark++)
            meter->threads[i].readings[mark] = tool_allocate(width, sizeof(long long));
    }
    for (size_t i = 0; i < meter->count; i++) {
        long long **readings = meter->threads[i].readings;
        counters_read(&meter->threads[i].counters, EDGE_START, readings[MARK_START]);
        memcpy(readings[MARK_INTERVAL], readings[MARK_START], width * sizeof(long long));
    }
}

void meter_read(struct meter *meter) {
    for (size_t i = 0; i < meter->count; i++)
        counters_read(&meter->threads[i].counters, EDGE_END,
                      meter->threads[i].readings[MARK_LATEST]);
}

/* Adds the threads' estimates up, with the lowest share among them. A thread that never got a
 * counter has mostly run for a moment only, so it spoils the sum only if nothing else is in it. */
static void sum_event(const struct meter *meter, const long long *growths, size_t position,
                      long long *sum) {
    static const double MOST_IF_INCOMPLETE = 0.99;
    const struct plan *plan = &meter->plan;
    long long *value = &sum[AT_VALUES + position];
    double share = 1;
    bool is_incomplete = false;
    for (size_t i = 0; i < meter->count; i++) {
        struct estimate part = reading_estimate(plan, growths + i * reading_width(plan), position);
        *value = value_add(plan->events[position], *value, 1, part.bits);
        is_incomplete |= part.share == 0;
        if (part.share > 0 && part.share < share) share = part.share;
    }
    if (is_incomplete && share > MOST_IF_INCOMPLETE) share = MOST_IF_INCOMPLETE;
    if (is_incomplete && *value == 0) share = 0;
    long long enabled = sum[at_enabled(plan)];
    sum[at_missed(plan) + position] = enabled - (long long)(share * (double)enabled);
}

long long *meter_take(struct meter *meter, enum mark mark) {
    const struct plan *plan = &meter->plan;
    size_t width = reading_width(plan);
    long long *growths = tool_allocate(meter->count * width, sizeof *growths);
    for (size_t i = 0; i < meter->count; i++) {
        long long **readings = meter->threads[i].readings;
        reading_add_growth(plan, growths + i * width, readings[MARK_LATEST], readings[mark]);
        memcpy(readings[mark], readings[MARK_LATEST], width * sizeof *growths);
    }
    long long *sum = tool_allocate(width, sizeof *sum);
    sum[AT_TICKS] = growths[AT_TICKS];
    sum[at_enabled(plan)] = growths[at_enabled(plan)];
    for (size_t i = 0; i < plan->count; i++) sum_event(meter, growths, i, sum);
    free(growths);
    return sum;
}

void meter_stop(struct meter *meter) {
    while (meter->count > 0) {
        struct metered *thread = &meter->threads[--meter->count];
        counters_close(&thread->counters);
        for (enum mark mark = 0; mark < MARKS; mark++) free(thread->readings[mark]);
    }
}
