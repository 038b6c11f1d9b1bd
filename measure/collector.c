#include "measure/collector.h"

#include "common/ascii.h"
#include "measure/component_set.h"
#include "measure/problems.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void collector_init(struct collector *collector, const struct plan *plan, struct target target) {
    *collector =
        (struct collector){.target = target, .plan = plan, .lock = PTHREAD_MUTEX_INITIALIZER};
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

/* Returns the set for the event's component, scope and counter group, which may be new and have no
 * handle yet; NULL if memory is out. */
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

bool collector_omits(const struct collector *collector, size_t position) {
    return collector->target.is_further_thread &&
           collector->plan->events[position]->own_scope != PAPILLON_SCOPE_THREAD;
}

bool collector_add_planned(struct collector *collector) {
    const struct plan *plan = collector->plan;
    bool is_whole = true;
    for (size_t i = 0; i < plan->count; i++) {
        if (collector_omits(collector, i) || collector_add(collector, plan->events[i], i)) continue;
        collector_report_refusal(collector, plan->events[i]->name);
        is_whole = false;
    }
    return is_whole;
}

void collector_give_up(struct collector *collector, struct component_set *set) {
    collector_refuse(collector, papillon_error_detail());
    for (size_t i = 0; i < set->count; i++)
        collector_report_refusal(collector, collector->plan->events[set->positions[i]]->name);
    drop_set(collector, set);
}

void collector_close(struct collector *collector) {
    sampler_remove(collector);
    while (collector->set_count > 0)
        drop_set(collector, &collector->sets[collector->set_count - 1]);
    free(collector->sets);
    free(collector->base);
    free(collector->latest);
    free(collector->values);
    free(collector->shares);
    free(collector->histories);
    collector_init(collector, collector->plan, collector->target);
}
