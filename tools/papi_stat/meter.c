#include "papi_stat/meter.h"

#include "measure/choose.h"
#include "measure/problems.h"
#include "measure/reading.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* A whole CPU's clock also runs while it idles, so every CPU would always seem to be in use. */
static void drop_metrics_of_cpu_time(struct plan *plan, bool is_silent) {
    for (struct planned_metric **link = &plan->metrics, *metric; (metric = *link);) {
        bool uses_clock = false;
        for (size_t i = 0; i < metric->term_count; i++) {
            const char *name = plan->events[metric->terms[i].position]->name;
            uses_clock |= fnmatch("*[Tt][Aa][Ss][Kk][-_][Cc][Ll][Oo][Cc][Kk]*", name, 0) == 0;
        }
        if (!uses_clock) {
            link = &metric->next;
            continue;
        }
        if (!is_silent)
            problem("%s is left out: with -a the task clock includes idle time", metric->name);
        *link = metric->next;
        papillon_metric_free(metric->compiled);
        free(metric);
    }
}

static void make_plan(struct meter *meter, struct collector *collector,
                      const struct meter_settings *settings) {
    struct plan *plan = &meter->plan;
    meter->is_planned = true;
    for (size_t i = 0; i < settings->events.count; i++)
        choose_events(plan, collector, settings->events.items[i]);
    for (size_t i = 0; i < settings->groups.count; i++)
        choose_groups(plan, collector, settings->groups.items[i]);
    bool is_default = settings->events.count + settings->groups.count == 0;
    if (is_default) {
        choose_group_if_possible(plan, collector, "os");
        meter->lacks_hardware = !choose_group_if_possible(plan, collector, "ipc");
        if (!meter->lacks_hardware) choose_group_if_possible(plan, collector, "branches");
    }
    if (settings->all_cpus) drop_metrics_of_cpu_time(plan, is_default);
    /* A command's times are worth having even so. */
    if (plan->count > 0 || (is_default && collector->target.from_exec)) return;
    if (is_default) choose_groups(plan, collector, "os"); /* to say why */
    tool_fail("nothing%s can be counted", is_default ? "" : " that was asked for");
}

/* Returns whether it has every event. */
static bool add_target(struct meter *meter, const struct meter_settings *settings,
                       struct target target) {
    meter->threads = tool_resize(meter->threads, meter->count + 1, sizeof *meter->threads);
    struct collector *collector = &meter->threads[meter->count].collector;
    target.is_multiplexed = true;
    target.is_further_thread = meter->count++ > 0;
    collector_init(collector, &meter->plan, target);
    if (meter->is_planned) return collector_add_planned(collector);
    make_plan(meter, collector, settings);
    return true;
}

/* The threads are listed once: one that starts later is counted through the thread that starts it.
 */
static void add_process(struct meter *meter, const struct meter_settings *settings) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    char *folder = tool_format("/proc/%lld/task", settings->process);
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, NULL);
    if (count < 0)
        tool_fail("cannot attach to process %lld: %s", settings->process,
                  strerror(errno == ENOENT ? ESRCH : errno));
    for (int i = 0; i < count; i++) {
        struct target target = {TARGET_TASK, .thread = (int)strtol(entries[i]->d_name, NULL, 10)};
        char *path = tool_format("%s/%d", folder, target.thread);
        if (access(path, F_OK) == 0 && !add_target(meter, settings, target)) {
            if (access(path, F_OK) == 0) tool_fail("cannot attach to thread %d", target.thread);
            collector_close(&meter->threads[--meter->count].collector);
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
    free(folder);
    if (meter->count == 0) tool_fail("process %lld has ended", settings->process);
}

void meter_open(struct meter *meter, const struct meter_settings *settings, int command) {
    if (settings->process)
        add_process(meter, settings);
    else if (settings->all_cpus)
        add_target(meter, settings, (struct target){.kind = TARGET_ALL_CPUS});
    else
        add_target(meter, settings, (struct target){TARGET_TASK, command, .from_exec = true});
}

void meter_start(struct meter *meter) {
    size_t width = reading_width(&meter->plan);
    for (size_t i = 0; i < meter->count; i++) {
        task_clock_start(&meter->threads[i].task_clock, &meter->threads[i].collector);
        if (!collector_start(&meter->threads[i].collector)) tool_fail("out of memory");
        for (enum mark mark = 0; mark < MARKS; mark++)
            meter->threads[i].readings[mark] = tool_allocate(width, sizeof(long long));
    }
    for (size_t i = 0; i < meter->count; i++) {
        long long **readings = meter->threads[i].readings;
        collector_read(&meter->threads[i].collector, EDGE_START, readings[MARK_START]);
        memcpy(readings[MARK_INTERVAL], readings[MARK_START], width * sizeof(long long));
    }
}

void meter_read(struct meter *meter) {
    for (struct metered *each = meter->threads; each < meter->threads + meter->count; each++) {
        task_clock_read(&each->task_clock);
        collector_read(&each->collector, EDGE_END, each->readings[MARK_LATEST]);
        for (enum mark mark = 0; mark < MARK_LATEST; mark++)
            reading_take_extremes(&meter->plan, each->readings[mark], each->readings[MARK_LATEST]);
    }
}

static void void_task_events(const struct plan *plan, long long *growth, bool explains) {
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->events[i]->scope == PAPILLON_SCOPE_NODE) continue;
        growth[at_missed(plan) + i] = LONGER_THAN_ANY_RUN;
        if (explains)
            problem("the kernel does not let a command be counted that is set-user-ID, "
                    "set-group-ID or unreadable; run papi_stat as its owner, or use -a");
    }
}

long long *meter_take(struct meter *meter, enum mark mark) {
    const struct plan *plan = &meter->plan;
    size_t width = reading_width(plan);
    long long *sum = tool_allocate(width, sizeof *sum);
    for (size_t i = 0; i < meter->count; i++) {
        long long **readings = meter->threads[i].readings;
        long long *growth = tool_allocate(width, sizeof *growth);
        reading_add_growth(plan, growth, readings[MARK_LATEST], readings[mark]);
        reading_take_extremes(plan, growth, readings[mark]);
        memcpy(readings[mark], readings[MARK_LATEST], width * sizeof *growth);
        reading_clear_extremes(plan, readings[mark]);
        reading_add_target(plan, sum, growth);
        free(growth);
    }
    if (meter->threads->collector.target.from_exec &&
        task_clock_exec_was_denied(&meter->threads->task_clock))
        void_task_events(plan, sum, mark == MARK_START);
    if (mark == MARK_START) reading_explain_gaps(plan, sum);
    return sum;
}

void meter_stop(struct meter *meter) {
    while (meter->count > 0) {
        struct metered *thread = &meter->threads[--meter->count];
        collector_close(&thread->collector);
        task_clock_stop(&thread->task_clock);
        for (enum mark mark = 0; mark < MARKS; mark++) free(thread->readings[mark]);
    }
}
