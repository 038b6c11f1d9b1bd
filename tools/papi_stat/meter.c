#include "papi_stat/meter.h"

#include "measure/choose.h"
#include "measure/problems.h"
#include "measure/reading.h"
#include "measure/vendor/choose.h"
#include "papi_stat/tasks.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- The plan ---- */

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
            problem("%s is left out: a CPU's task clock includes idle time", metric->name);
        plan_remove_metric(link);
    }
}

static void make_plan(struct meter *meter, struct collector *collector,
                      const struct meter_settings *settings) {
    struct plan *plan = &meter->plan;
    meter->is_planned = true;
    meter->named.has_usage = settings->subject.kind == SUBJECT_COMMAND;
    for (size_t i = 0; i < settings->events.count; i++)
        named_events_choose(&meter->named, plan, collector, settings->events.items[i]);
    for (size_t i = 0; i < settings->groups.count; i++)
        choose_groups(plan, collector, settings->groups.items[i]);
    if (settings->metrics) choose_metrics(plan, collector, settings->metrics);
    bool is_default = settings->events.count + settings->groups.count == 0 && !settings->metrics;
    if (is_default) {
        choose_group_if_possible(plan, collector, "os");
        meter->lacks_hardware = !choose_group_if_possible(plan, collector, "ipc");
        if (!meter->lacks_hardware) choose_group_if_possible(plan, collector, "branches");
    }
    if (settings->subject.kind == SUBJECT_CPUS) drop_metrics_of_cpu_time(plan, is_default);
    /* A command's times are worth having even so. */
    if (plan->count + meter->named.time_count > 0 || (is_default && collector->target.from_exec))
        return;
    if (is_default) choose_groups(plan, collector, "os"); /* to say why */
    tool_fail("nothing%s can be counted", is_default ? "" : " that was asked for");
}

/* ---- Opening ---- */

static struct collector *add_target(struct meter *meter, struct target target) {
    meter->targets = tool_resize(meter->targets, meter->count + 1, sizeof(struct metered *));
    struct metered *added = meter->targets[meter->count] = tool_allocate(1, sizeof *added);
    target.is_multiplexed = true;
    target.is_further_thread = meter->count++ > 0;
    collector_init(&added->collector, &meter->plan, target);
    added->task_clock.set = PAPI_NULL;
    return &added->collector;
}

static void drop_last_target(struct meter *meter) {
    struct metered *last = meter->targets[--meter->count];
    collector_close(&last->collector);
    task_clock_stop(&last->task_clock);
    free(last->previous);
    free(last->latest);
    free(last->pools);
    for (enum span span = 0; span < SPANS; span++) free(last->sums[span]);
    free(last);
}

/* Returns the first event that it cannot count, or NULL. */
static const char *fill(struct meter *meter, struct collector *collector) {
    if (!meter->is_planned) {
        make_plan(meter, collector, meter->settings);
        return NULL;
    }
    for (size_t i = 0; i < meter->plan.count; i++) {
        const struct planned_event *event = meter->plan.events[i];
        bool is_elsewhere =
            collector->target.is_further_thread && event->own_scope != PAPILLON_SCOPE_THREAD;
        if (!is_elsewhere && !collector_add(collector, event, i)) return event->name;
    }
    return NULL;
}

static void add_whole_target(struct meter *meter, struct target target) {
    struct collector *collector = add_target(meter, target);
    const char *event = fill(meter, collector);
    if (event && target.is_one_cpu)
        tool_fail("cannot count %s on CPU %u: %s", event, target.cpu,
                  collector_reason(collector, event));
    if (event) tool_fail("cannot count %s again: %s", event, collector_reason(collector, event));
}

static void add_cpus(struct meter *meter, const struct subject *subject) {
    bool is_one_target = subject->is_every_cpu && !subject->is_per_cpu;
    for (size_t i = 0; i < (is_one_target ? 1 : subject->cpus.count); i++)
        add_whole_target(meter, (struct target){TARGET_ALL_CPUS, .is_one_cpu = !is_one_target,
                                                .cpu = (unsigned)subject->cpus.items[i]});
}

static void add_thread_if_live(struct meter *meter, int thread) {
    struct collector *collector = add_target(meter, (struct target){TARGET_TASK, .thread = thread});
    const char *event = fill(meter, collector);
    if (event && thread_is_live(thread))
        tool_fail("cannot attach to thread %d for %s: %s", thread, event,
                  collector_reason(collector, event));
    if (event) drop_last_target(meter);
}

static struct numbers list_threads(const struct subject *subject) {
    struct numbers threads = {0};
    for (size_t i = 0; i < subject->processes.count; i++)
        process_list_threads(subject->processes.items[i], &threads);
    return threads;
}

/* Returns whether no thread has begun meanwhile. */
static bool add_threads(struct meter *meter, const struct subject *subject) {
    struct numbers before = list_threads(subject);
    for (size_t i = 0; i < before.count; i++) add_thread_if_live(meter, before.items[i]);
    struct numbers after = list_threads(subject);
    bool is_settled = true;
    for (size_t i = 0; i < after.count; i++) is_settled &= numbers_have(&before, after.items[i]);
    free(before.items);
    free(after.items);
    return is_settled && meter->count > 0;
}

static bool has_live_process(const struct subject *subject) {
    for (size_t i = 0; i < subject->processes.count; i++)
        if (process_is_live(subject->processes.items[i])) return true;
    return false;
}

/* A new thread is counted through the one that starts it, if that has its counters by then. The
 * kernel does not tell whether it had, so all begins again, though not for ever. */
static void add_processes(struct meter *meter, const struct subject *subject) {
    enum { TRIES_TO_SETTLE = 4, MOST_TRIES = 1000 };
    if (!meter->is_planned) { /* on a thread that cannot end in the middle of it */
        fill(meter, add_target(meter, (struct target){TARGET_TASK, .thread = getpid()}));
        drop_last_target(meter);
    }
    for (int tries = 1; !add_threads(meter, subject); tries++) {
        if (meter->count > 0 && tries >= TRIES_TO_SETTLE) return;
        if (!has_live_process(subject)) tool_fail("nothing is left of %s", subject->title);
        if (tries == MOST_TRIES) tool_fail("the threads of %s end too soon", subject->title);
        meter_stop(meter);
    }
}

/* Counters may take every descriptor, and the results need some too. */
static int spares[8];

void meter_open(struct meter *meter, const struct meter_settings *settings, int command) {
    meter->settings = settings;
    for (size_t i = 0; i < COUNT_OF(spares); i++) spares[i] = open("/", O_PATH | O_CLOEXEC);
    if (settings->subject.kind == SUBJECT_PROCESSES)
        add_processes(meter, &settings->subject);
    else if (settings->subject.kind == SUBJECT_CPUS)
        add_cpus(meter, &settings->subject);
    else
        add_whole_target(meter, (struct target){TARGET_TASK, command, .from_exec = true});
    for (size_t i = 0; i < meter->count; i++)
        task_clock_start(&meter->targets[i]->task_clock, &meter->targets[i]->collector);
    for (size_t i = 0; i < COUNT_OF(spares); i++)
        if (spares[i] >= 0) close(spares[i]);
}

/* ---- Counting ---- */

void meter_start(struct meter *meter) {
    size_t width = reading_width(&meter->plan);
    for (size_t i = 0; i < meter->count; i++) {
        struct metered *each = meter->targets[i];
        if (!collector_start(&each->collector)) tool_fail("out of memory");
        each->previous = tool_allocate(width, sizeof(long long));
        each->latest = tool_allocate(width, sizeof(long long));
        each->pools = tool_allocate(meter->plan.count, sizeof *each->pools);
        for (enum span span = 0; span < SPANS; span++)
            each->sums[span] = tool_allocate(width, sizeof(long long));
    }
    for (size_t i = 0; i < meter->count; i++) {
        struct metered *each = meter->targets[i];
        task_clock_read(&each->task_clock);
        collector_read(&each->collector, EDGE_START, each->latest);
        for (enum span span = 0; span < SPANS; span++)
            each->clock_marks[span] = each->task_clock.values[TASK_CPU_TIME];
    }
}

void meter_read(struct meter *meter, enum edge edge) {
    const struct plan *plan = &meter->plan;
    long long step[reading_width(plan)];
    for (size_t i = 0; i < meter->count; i++) {
        struct metered *each = meter->targets[i];
        long long *reading = each->previous;
        each->previous = each->latest;
        each->latest = reading;
        task_clock_read(&each->task_clock);
        collector_read(&each->collector, edge, reading);
        memset(step, 0, sizeof step);
        reading_add_growth(plan, step, reading, each->previous);
        turn_pools_revise(plan, each->pools, step);
        /* What has been put out for an interval cannot be revised. */
        if (edge == EDGE_END) memset(each->pools, 0, plan->count * sizeof *each->pools);
        for (enum span span = 0; span < SPANS; span++)
            reading_add_growth(plan, each->sums[span], step, NULL);
    }
}

static bool was_shut_out(const struct meter *meter) {
    const struct metered *first = meter->targets[0];
    return first->collector.target.from_exec && task_clock_exec_was_denied(&first->task_clock);
}

static void void_task_events(const struct plan *plan, long long *growth) {
    for (size_t i = 0; i < plan->count; i++)
        if (plan->events[i]->scope != PAPILLON_SCOPE_NODE)
            growth[at_missed(plan) + i] = LONGER_THAN_ANY_RUN;
}

struct sample meter_take(struct meter *meter, enum span span) {
    const struct plan *plan = &meter->plan;
    size_t width = reading_width(plan);
    size_t parts = meter->settings->subject.is_per_cpu ? meter->count : 0;
    struct sample sample = {tool_allocate((1 + parts) * width, sizeof(long long)), .user = NAN,
                            .system = NAN};
    for (size_t i = 0; i < meter->count; i++) {
        struct metered *each = meter->targets[i];
        long long clock = each->task_clock.values[TASK_CPU_TIME];
        reading_add_target(plan, sample.growth, each->sums[span]);
        sample.start_ticks = each->latest[AT_TICKS] - each->sums[span][AT_TICKS];
        sample.cpu_nanoseconds += clock - each->clock_marks[span];
        if (parts) memcpy(sample.growth + (1 + i) * width, each->sums[span], width * sizeof clock);
        if (span != SPAN_INTERVAL) continue;
        memset(each->sums[span], 0, width * sizeof clock);
        each->clock_marks[span] = clock;
    }
    if (was_shut_out(meter)) void_task_events(plan, sample.growth);
    return sample;
}

void meter_explain(const struct meter *meter, const struct sample *run) {
    reading_explain_gaps(&meter->plan, run->growth);
    if (was_shut_out(meter))
        problem("the kernel does not let a command be counted that is set-user-ID, set-group-ID or "
                "unreadable; run papi_stat as its owner, or use -a");
}

void meter_stop(struct meter *meter) {
    while (meter->count > 0) drop_last_target(meter);
}
