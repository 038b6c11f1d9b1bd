#include "measure/collector.h"

#include "common/ascii.h"
#include "measure/problems.h"
#include "measure/reading.h"
#include "measure/ticks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct component_set {
    int handle, component, scope;
    unsigned counter_group;
    bool is_multiplexed;
    bool is_of_thread;
    bool has_failed; /* at its last read, so what it has counted since belongs to no interval */
    long long started_at, reset_at; /* on its clock; the second from the first on */
    size_t count;
    unsigned short positions[MOST_EVENTS]; /* of its events in the plan */
};

/* ---- Opening ---- */

void collector_init(struct collector *collector, const struct plan *plan, struct target target) {
    *collector = (struct collector){.target = target, .plan = plan};
}

int collector_refuse(struct collector *collector, const char *reason) {
    snprintf(collector->refusal, sizeof collector->refusal, "%s", reason);
    collector->is_full = false;
    return -1;
}

/* Leaves the event's name out, where the library's text begins with it. */
const char *collector_reason(const struct collector *collector, const char *event) {
    const char *reason = collector->refusal;
    size_t length = strlen(event);
    if (!ascii_prefix(reason, event)) return reason;
    if (strncmp(reason + length, ": ", 2) == 0) return reason + length + 2;
    return reason[length] == ' ' ? reason + length + 1 : reason;
}

void collector_report_refusal(const struct collector *collector, const char *event) {
    problem("cannot count %.900s: %s", event, collector_reason(collector, event));
}

int collector_aim_at_task(int set, const struct target *target) {
    int status = PAPI_attach(set, (unsigned long)target->thread);
    if (status == PAPI_OK)
        status = PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}});
    return status == PAPI_OK && target->from_exec ? papillon_count_from_exec(set) : status;
}

/* Options are simply tried: PAPI_get_component_info counts the events, which takes milliseconds. */
static int configure(struct component_set *set, const struct target *target) {
    int status = PAPI_assign_eventset_component(set->handle, set->component);
    if (status != PAPI_OK) return status;
    set->is_multiplexed = target->is_multiplexed && PAPI_set_multiplex(set->handle) == PAPI_OK;
    if (set->counter_group) status = papillon_count_together(set->handle);
    if (status != PAPI_OK) return status;
    if (target->kind == TARGET_OWN_THREAD || set->scope == PAPILLON_SCOPE_NODE) return PAPI_OK;
    if (target->kind == TARGET_TASK) return collector_aim_at_task(set->handle, target);
    if (target->is_one_cpu)
        return PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){.cpu = {set->handle, target->cpu}});
    PAPI_option_t everything = {
        .granularity = {.eventset = set->handle, .granularity = PAPI_GRN_SYS_CPU}};
    return PAPI_set_opt(PAPI_GRANUL, &everything);
}

void collector_destroy_set(int *set) {
    int state;
    if (PAPI_state(*set, &state) != PAPI_OK) return;
    if (state & PAPI_RUNNING) PAPI_stop(*set, NULL);
    PAPI_cleanup_eventset(*set);
    PAPI_destroy_eventset(set);
}

static void drop_set(struct collector *collector, struct component_set *set) {
    collector_destroy_set(&set->handle);
    collector->set_count--;
    memmove(set, set + 1, (collector->set_count - (size_t)(set - collector->sets)) * sizeof *set);
}

void collector_drop_counter_group(struct collector *collector, unsigned group) {
    for (size_t i = collector->set_count; i-- > 0;)
        if (collector->sets[i].counter_group == group) drop_set(collector, &collector->sets[i]);
}

/* A process's I/O would include the files that a node's sensors are read from. */
static bool is_read_inside(const struct component_set *set, const struct planned_event *event) {
    int step = set->scope - event->own_scope;
    if (!step) step = set->component - event->component;
    return step ? step < 0 : set->counter_group < event->counter_group;
}

/* Returns the set for the event's component, scope and counter group, which may be new and have no handle yet;
 * NULL if memory is out. */
static struct component_set *set_for(struct collector *collector,
                                     const struct planned_event *event) {
    size_t at = 0;
    while (at < collector->set_count && is_read_inside(&collector->sets[at], event)) at++;
    if (at < collector->set_count && collector->sets[at].component == event->component &&
        collector->sets[at].scope == event->own_scope &&
        collector->sets[at].counter_group == event->counter_group)
        return &collector->sets[at];
    struct component_set *sets =
        realloc(collector->sets, (collector->set_count + 1) * sizeof *sets);
    if (!sets) return NULL;
    collector->sets = sets;
    memmove(sets + at + 1, sets + at, (collector->set_count++ - at) * sizeof *sets);
    sets[at] = (struct component_set){PAPI_NULL, event->component, event->own_scope,
                                      .counter_group = event->counter_group,
                                      .is_of_thread = event->own_scope == PAPILLON_SCOPE_THREAD};
    return &sets[at];
}

static void explain_refusal(struct collector *collector, const struct component_set *set,
                            int status) {
    collector->is_full = (status == PAPI_ECNFLCT || status == PAPI_ECOUNT) && set->count > 0;
    bool could_take_turns = collector->is_full && !collector->target.is_multiplexed;
    snprintf(collector->refusal, sizeof collector->refusal, "%s%s", papillon_error_detail(),
             could_take_turns ? " (for regions, set PAPI_MULTIPLEX=1)" : "");
}

/* Each component makes sure only of its own set, but those of one thread may compete for the CPU's
 * counters. So a plan's events are tried together once, when it is made. */
static bool competes_for_counters(const struct collector *collector, size_t position) {
    size_t rivals = 0;
    for (size_t i = 0; i < collector->set_count; i++) rivals += collector->sets[i].is_of_thread;
    return rivals > 1 && position == collector->plan->count && !collector->target.is_multiplexed &&
           collector->target.kind == TARGET_OWN_THREAD;
}

static bool run_together(const struct collector *collector) {
    const struct component_set *end = collector->sets + collector->set_count;
    long long values[MOST_EVENTS];
    bool do_run = true;
    for (const struct component_set *set = collector->sets; set < end; set++)
        if (set->is_of_thread) PAPI_start(set->handle);
    for (const struct component_set *set = collector->sets; set < end; set++)
        if (set->is_of_thread) do_run &= PAPI_read(set->handle, values) != PAPI_ECNFLCT;
    for (const struct component_set *set = collector->sets; set < end; set++)
        if (set->is_of_thread) PAPI_stop(set->handle, NULL);
    return do_run;
}

bool collector_add(struct collector *collector, const struct planned_event *event,
                   size_t position) {
    struct component_set *set = set_for(collector, event);
    if (!set) {
        collector_refuse(collector, "out of memory");
        return false;
    }
    int status = PAPI_OK;
    if (set->handle == PAPI_NULL) {
        status = PAPI_create_eventset(&set->handle);
        if (status == PAPI_OK) status = configure(set, &collector->target);
    }
    if (status == PAPI_OK) status = PAPI_add_named_event(set->handle, event->name);
    if (status != PAPI_OK) {
        explain_refusal(collector, set, status);
    } else if (set->is_of_thread && competes_for_counters(collector, position) &&
               !run_together(collector)) {
        PAPI_remove_named_event(set->handle, event->name);
        collector_refuse(collector, "no counter is left beside the other components' events; count "
                                    "it in another run or set PAPI_MULTIPLEX=1");
    } else {
        set->positions[set->count++] = (unsigned short)position;
        return true;
    }
    if (set->count == 0) drop_set(collector, set);
    return false;
}

static bool is_omitted(const struct collector *collector, size_t position) {
    return collector->target.is_further_thread &&
           collector->plan->events[position]->own_scope != PAPILLON_SCOPE_THREAD;
}

bool collector_add_planned(struct collector *collector) {
    const struct plan *plan = collector->plan;
    bool is_whole = true;
    for (size_t i = 0; i < plan->count; i++) {
        if (is_omitted(collector, i) || collector_add(collector, plan->events[i], i)) continue;
        collector_report_refusal(collector, plan->events[i]->name);
        is_whole = false;
    }
    return is_whole;
}

void collector_close(struct collector *collector) {
    while (collector->set_count > 0)
        drop_set(collector, &collector->sets[collector->set_count - 1]);
    free(collector->sets);
    free(collector->base);
    free(collector->latest);
    free(collector->values);
    free(collector->shares);
    collector_init(collector, collector->plan, collector->target);
}

/* ---- Counting ---- */

static bool has_own_turns(const struct collector *collector, const struct component_set *set) {
    return collector->target.kind == TARGET_OWN_THREAD && set->is_of_thread && set->is_multiplexed;
}

/* A thread's events take turns only while it runs. By the wall clock, a long wait in which an event
 * had no turn would pass for much work that it missed. */
static long long clock_of(const struct collector *collector, const struct component_set *set) {
    if (has_own_turns(collector, set)) return PAPI_get_virt_nsec();
    return set->is_of_thread && collector->cpu_time ? *collector->cpu_time : ticks_now();
}

static void give_up(struct collector *collector, struct component_set *set) {
    collector_refuse(collector, papillon_error_detail());
    for (size_t i = 0; i < set->count; i++)
        collector_report_refusal(collector, collector->plan->events[set->positions[i]]->name);
    drop_set(collector, set);
}

/* A component that can read without system calls may set that up only once a set has been read
 * often, which should not happen in the middle of a measurement. */
static void warm_up(struct collector *collector, const struct component_set *set) {
    enum { READS_FOR_AN_EVENT = 10 };
    if (collector->target.kind != TARGET_OWN_THREAD || !set->is_of_thread) return;
    for (size_t i = 0; i < READS_FOR_AN_EVENT * set->count; i++)
        papillon_read_shares(set->handle, collector->values, collector->shares);
}

bool collector_start(struct collector *collector) {
    const struct plan *plan = collector->plan;
    collector->base = calloc(reading_width(plan), sizeof *collector->base);
    collector->values = calloc(plan->count + 1, sizeof *collector->values);
    collector->shares = calloc(plan->count + 1, sizeof *collector->shares);
    collector->latest = calloc(reading_width(plan), sizeof *collector->latest);
    if (!collector->base || !collector->latest || !collector->values || !collector->shares)
        return false;
    for (size_t i = collector->set_count; i-- > 0;)
        if (PAPI_start(collector->sets[i].handle) != PAPI_OK)
            give_up(collector, &collector->sets[i]);
    for (size_t i = 0; i < collector->set_count; i++) {
        collector->sets[i].started_at = clock_of(collector, &collector->sets[i]);
        warm_up(collector, &collector->sets[i]);
    }
    return true;
}

/* The library scales a shared counter by its share since the last reset, and the difference of two
 * such estimates says little of the time between them. So each estimate goes into the base, and the
 * set is reset. The same serves an event whose formula is not a sum. */
static int read_set(struct collector *collector, struct component_set *set, long long now) {
    const struct plan *plan = collector->plan;
    long long *reading = collector->latest;
    int status = papillon_read_shares(set->handle, collector->values, collector->shares);
    if (status != PAPI_OK) return status;
    bool resets = has_own_turns(collector, set);
    for (size_t i = 0; i < set->count; i++)
        resets |= collector->shares[i] < 1 || plan->events[set->positions[i]]->needs_resets;
    if (resets) status = PAPI_reset(set->handle);
    if (status != PAPI_OK) return status;

    long long span = now - set->reset_at, *base = collector->base;
    if (resets) set->reset_at = now;
    for (size_t i = 0; i < set->count; i++) {
        size_t position = set->positions[i], value = AT_VALUES + position;
        size_t missed = at_missed(plan) + position, uncovered = at_uncovered(plan) + position;
        const struct planned_event *event = plan->events[position];
        double share = collector->shares[i];
        long long counted = share > 0 ? collector->values[i] : 0;
        reading[value] = event->is_level ? counted : value_add(event, base[value], 1, counted);
        reading[at_enabled(plan) + position] = now;
        reading[missed] = base[missed] + span - (long long)(share * (double)span);
        reading[uncovered] = base[uncovered] + (share > 0 ? 0 : span);
        if (!resets) continue;
        base[value] = reading[value];
        base[missed] = reading[missed];
        base[uncovered] = reading[uncovered];
    }
    return PAPI_OK;
}

/* Gives the set's events no estimate for the time since their latest reading. */
static void skip_interval(struct collector *collector, struct component_set *set, long long now) {
    const struct plan *plan = collector->plan;
    long long *latest = collector->latest, *base = collector->base;
    for (size_t i = 0; i < set->count; i++) {
        size_t position = set->positions[i], value = AT_VALUES + position;
        size_t missed = at_missed(plan) + position, uncovered = at_uncovered(plan) + position;
        long long *enabled = &latest[at_enabled(plan) + position];
        /* Reads that went past the collector have left it no latest values to go on from. */
        long long span = collector->is_bypassed ? LONGER_THAN_ANY_RUN : now - *enabled;
        *enabled = now;
        base[value] = latest[value];
        base[missed] = latest[missed] += span;
        base[uncovered] = latest[uncovered] += span;
    }
    collector->is_bypassed = false;
    set->reset_at = now;
}

/* A read that fails costs the intervals before and after it. The next one restarts the set, which
 * opens its counters again if they were lost. */
static void read_or_recover(struct collector *collector, struct component_set *set) {
    long long now = clock_of(collector, set) - set->started_at;
    if (!set->has_failed && read_set(collector, set, now) == PAPI_OK) return;
    if (set->has_failed) {
        papillon_mute_errors();
        PAPI_stop(set->handle, NULL);
        set->has_failed = PAPI_start(set->handle) != PAPI_OK;
        papillon_unmute_errors();
    } else {
        set->has_failed = true;
        problem("a read of %s failed, so its events were not counted for a while: %s",
                collector->plan->events[set->positions[0]]->component_name,
                papillon_error_detail());
    }
    skip_interval(collector, set, now);
}

static void copy_latest(const struct collector *collector, const struct component_set *set,
                        long long *reading) {
    const struct plan *plan = collector->plan;
    size_t parts[] = {AT_VALUES, at_enabled(plan), at_missed(plan), at_uncovered(plan)};
    for (size_t part = 0; part < sizeof parts / sizeof *parts; part++)
        for (size_t i = 0; i < set->count; i++)
            reading[parts[part] + set->positions[i]] =
                collector->latest[parts[part] + set->positions[i]];
}

void collector_read(struct collector *collector, enum edge edge, long long *reading) {
    /* An event without a set misses more than all the time. */
    const struct plan *plan = collector->plan;
    long long now = ticks_now();
    for (size_t i = 0; i < plan->count; i++) {
        bool is_elsewhere = is_omitted(collector, i);
        reading[AT_VALUES + i] = 0;
        reading[at_enabled(plan) + i] = is_elsewhere ? 0 : now;
        reading[at_missed(plan) + i] = reading[at_uncovered(plan) + i] =
            is_elsewhere ? 0 : now + LONGER_THAN_ANY_RUN;
    }
    if (edge == EDGE_END) reading[AT_TICKS] = ticks_now();
    for (size_t left = collector->set_count; left > 0; left--) {
        size_t at = edge == EDGE_START ? left - 1 : collector->set_count - left;
        read_or_recover(collector, &collector->sets[at]);
        copy_latest(collector, &collector->sets[at], reading);
    }
    if (edge == EDGE_START) reading[AT_TICKS] = ticks_now();
}

int collector_bypass(struct collector *collector) {
    const struct plan *plan = collector->plan;
    const struct component_set *set = collector->sets;
    if (collector->set_count != 1 || set->is_multiplexed || set->count != plan->count)
        return PAPI_NULL;
    for (size_t i = 0; i < plan->count; i++) {
        const struct planned_event *event = plan->events[i];
        if (event->is_instant || event->needs_resets || event->data_type == PAPI_DATATYPE_FP64 ||
            event->scope != PAPILLON_SCOPE_THREAD)
            return PAPI_NULL;
    }
    collector->is_bypassed = true;
    return set->handle;
}
