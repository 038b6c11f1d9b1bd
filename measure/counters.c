#include "measure/counters.h"

#include "common/ascii.h"
#include "measure/problems.h"
#include "measure/reading.h"
#include "measure/ticks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct counter_set {
    int handle, component;
    bool is_multiplexed;
    bool is_of_thread;
    long long started_at, reset_at; /* on its clock; the second from the first on */
    size_t count;
    unsigned short positions[MOST_EVENTS]; /* of its events in the plan */
};

/* ---- Opening ---- */

void counters_init(struct counters *counters, const struct plan *plan, struct target target) {
    *counters = (struct counters){.target = target, .plan = plan};
}

int counters_refuse(struct counters *counters, const char *reason) {
    snprintf(counters->refusal, sizeof counters->refusal, "%s", reason);
    return -1;
}

/* Leaves the event's name out, where the library's text begins with it. */
const char *counters_reason(const struct counters *counters, const char *event) {
    const char *reason = counters->refusal;
    size_t length = strlen(event);
    if (!ascii_prefix(reason, event)) return reason;
    if (strncmp(reason + length, ": ", 2) == 0) return reason + length + 2;
    return reason[length] == ' ' ? reason + length + 1 : reason;
}

void counters_report_refusal(const struct counters *counters, const char *event) {
    problem("cannot count %.900s: %s", event, counters_reason(counters, event));
}

int counters_aim_at_task(int set, const struct target *target) {
    int status = PAPI_attach(set, (unsigned long)target->thread);
    if (status == PAPI_OK)
        status = PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}});
    return status == PAPI_OK && target->from_exec ? papillon_count_from_exec(set) : status;
}

/* Options are simply tried: PAPI_get_component_info counts the events, which takes milliseconds. */
static int configure(struct counter_set *set, const struct target *target) {
    int status = PAPI_assign_eventset_component(set->handle, set->component);
    if (status != PAPI_OK) return status;
    set->is_multiplexed = target->is_multiplexed && PAPI_set_multiplex(set->handle) == PAPI_OK;
    if (target->kind == TARGET_OWN_THREAD ||
        papillon_component_scope(set->component) == PAPILLON_SCOPE_NODE)
        return PAPI_OK;
    if (target->kind == TARGET_TASK) return counters_aim_at_task(set->handle, target);
    PAPI_option_t everything = {
        .granularity = {.eventset = set->handle, .granularity = PAPI_GRN_SYS_CPU}};
    return PAPI_set_opt(PAPI_GRANUL, &everything);
}

void counters_destroy_set(int *set) {
    int state;
    if (PAPI_state(*set, &state) != PAPI_OK) return;
    if (state & PAPI_RUNNING) PAPI_stop(*set, NULL);
    PAPI_cleanup_eventset(*set);
    PAPI_destroy_eventset(set);
}

static void drop_set(struct counters *counters, struct counter_set *set) {
    counters_destroy_set(&set->handle);
    counters->set_count--;
    memmove(set, set + 1, (counters->set_count - (size_t)(set - counters->sets)) * sizeof *set);
}

/* A process's I/O would include the files that a node's sensors are read from. */
static bool is_read_inside(int one, int other) {
    int step = papillon_component_scope(one) - papillon_component_scope(other);
    return step ? step < 0 : one < other;
}

/* Returns the component's set, which may be new and have no handle yet; NULL if memory is out. */
static struct counter_set *set_for(struct counters *counters, int component) {
    size_t at = 0;
    while (at < counters->set_count && is_read_inside(counters->sets[at].component, component))
        at++;
    if (at < counters->set_count && counters->sets[at].component == component)
        return &counters->sets[at];
    struct counter_set *sets = realloc(counters->sets, (counters->set_count + 1) * sizeof *sets);
    if (!sets) return NULL;
    counters->sets = sets;
    memmove(sets + at + 1, sets + at, (counters->set_count++ - at) * sizeof *sets);
    bool is_of_thread = papillon_component_scope(component) == PAPILLON_SCOPE_THREAD;
    sets[at] = (struct counter_set){PAPI_NULL, component, .is_of_thread = is_of_thread};
    return &sets[at];
}

static void explain_refusal(struct counters *counters, const struct counter_set *set, int status) {
    bool is_full = (status == PAPI_ECNFLCT || status == PAPI_ECOUNT) && set->count > 0 &&
                   !counters->target.is_multiplexed;
    snprintf(counters->refusal, sizeof counters->refusal, "%s%s", papillon_error_detail(),
             is_full ? " (for regions, set PAPI_MULTIPLEX=1)" : "");
}

/* Each component makes sure only of its own set, but those of one thread may compete for the CPU's
 * counters. So a plan's events are tried together once, when it is made. */
static bool competes_for_counters(const struct counters *counters, size_t position) {
    size_t rivals = 0;
    for (size_t i = 0; i < counters->set_count; i++) rivals += counters->sets[i].is_of_thread;
    return rivals > 1 && position == counters->plan->count && !counters->target.is_multiplexed &&
           counters->target.kind == TARGET_OWN_THREAD;
}

static bool run_together(const struct counters *counters) {
    const struct counter_set *end = counters->sets + counters->set_count;
    long long values[MOST_EVENTS];
    bool do_run = true;
    for (const struct counter_set *set = counters->sets; set < end; set++)
        if (set->is_of_thread) PAPI_start(set->handle);
    for (const struct counter_set *set = counters->sets; set < end; set++)
        if (set->is_of_thread) do_run &= PAPI_read(set->handle, values) != PAPI_ECNFLCT;
    for (const struct counter_set *set = counters->sets; set < end; set++)
        if (set->is_of_thread) PAPI_stop(set->handle, NULL);
    return do_run;
}

bool counters_add(struct counters *counters, const struct planned_event *event, size_t position) {
    struct counter_set *set = set_for(counters, event->component);
    if (!set) {
        counters_refuse(counters, "out of memory");
        return false;
    }
    int status = PAPI_OK;
    if (set->handle == PAPI_NULL) {
        status = PAPI_create_eventset(&set->handle);
        if (status == PAPI_OK) status = configure(set, &counters->target);
    }
    if (status == PAPI_OK) status = PAPI_add_named_event(set->handle, event->name);
    if (status != PAPI_OK) {
        explain_refusal(counters, set, status);
    } else if (set->is_of_thread && competes_for_counters(counters, position) &&
               !run_together(counters)) {
        PAPI_remove_named_event(set->handle, event->name);
        counters_refuse(counters, "no counter is left beside the other components' events; count "
                                  "it in another run or set PAPI_MULTIPLEX=1");
    } else {
        set->positions[set->count++] = (unsigned short)position;
        return true;
    }
    if (set->count == 0) drop_set(counters, set);
    return false;
}

static bool is_omitted(const struct counters *counters, size_t position) {
    return counters->target.is_further_thread &&
           papillon_component_scope(counters->plan->events[position]->component) !=
               PAPILLON_SCOPE_THREAD;
}

bool counters_add_planned(struct counters *counters) {
    const struct plan *plan = counters->plan;
    bool is_whole = true;
    for (size_t i = 0; i < plan->count; i++) {
        if (is_omitted(counters, i) || counters_add(counters, plan->events[i], i)) continue;
        counters_report_refusal(counters, plan->events[i]->name);
        is_whole = false;
    }
    return is_whole;
}

void counters_close(struct counters *counters) {
    while (counters->set_count > 0) drop_set(counters, &counters->sets[counters->set_count - 1]);
    free(counters->sets);
    free(counters->base);
    free(counters->values);
    free(counters->shares);
    counters_init(counters, counters->plan, counters->target);
}

/* ---- Counting ---- */

static bool has_own_turns(const struct counters *counters, const struct counter_set *set) {
    return counters->target.kind == TARGET_OWN_THREAD && set->is_of_thread && set->is_multiplexed;
}

/* A thread's events take turns only while it runs. By the wall clock, a long wait in which an event
 * had no turn would pass for much work that it missed. */
static long long clock_of(const struct counters *counters, const struct counter_set *set) {
    if (has_own_turns(counters, set)) return PAPI_get_virt_nsec();
    return set->is_of_thread && counters->cpu_time ? *counters->cpu_time : ticks_now();
}

static void give_up(struct counters *counters, struct counter_set *set) {
    counters_refuse(counters, papillon_error_detail());
    for (size_t i = 0; i < set->count; i++)
        counters_report_refusal(counters, counters->plan->events[set->positions[i]]->name);
    drop_set(counters, set);
}

/* A component that can read without system calls may set that up only once a set has been read
 * often, which should not happen in the middle of a measurement. */
static void warm_up(struct counters *counters, const struct counter_set *set) {
    enum { READS_FOR_AN_EVENT = 10 };
    if (counters->target.kind != TARGET_OWN_THREAD || !set->is_of_thread) return;
    for (size_t i = 0; i < READS_FOR_AN_EVENT * set->count; i++)
        papillon_read_shares(set->handle, counters->values, counters->shares);
}

bool counters_start(struct counters *counters) {
    const struct plan *plan = counters->plan;
    counters->base = calloc(reading_width(plan), sizeof *counters->base);
    counters->values = calloc(plan->count + 1, sizeof *counters->values);
    counters->shares = calloc(plan->count + 1, sizeof *counters->shares);
    if (!counters->base || !counters->values || !counters->shares) return false;
    for (size_t i = counters->set_count; i-- > 0;)
        if (PAPI_start(counters->sets[i].handle) != PAPI_OK) give_up(counters, &counters->sets[i]);
    for (size_t i = 0; i < counters->set_count; i++) {
        counters->sets[i].started_at = clock_of(counters, &counters->sets[i]);
        warm_up(counters, &counters->sets[i]);
    }
    return true;
}

/* The library scales a shared counter by its share since the last reset, and the difference of two
 * such estimates says little of the time between them. So each estimate goes into the base, and the
 * set is reset. The same serves an event whose formula is not a sum. */
static int read_set(struct counters *counters, struct counter_set *set, long long *reading) {
    const struct plan *plan = counters->plan;
    long long now = clock_of(counters, set) - set->started_at;
    int status = papillon_read_shares(set->handle, counters->values, counters->shares);
    if (status != PAPI_OK) return status;
    bool resets = has_own_turns(counters, set);
    for (size_t i = 0; i < set->count; i++)
        resets |= counters->shares[i] < 1 || plan->events[set->positions[i]]->needs_resets;
    if (resets) status = PAPI_reset(set->handle);
    if (status != PAPI_OK) return status;

    long long span = now - set->reset_at, *base = counters->base;
    if (resets) set->reset_at = now;
    for (size_t i = 0; i < set->count; i++) {
        size_t position = set->positions[i], value = AT_VALUES + position;
        size_t missed = at_missed(plan) + position, uncovered = at_uncovered(plan) + position;
        const struct planned_event *event = plan->events[position];
        double share = counters->shares[i];
        long long counted = share > 0 ? counters->values[i] : 0;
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

void counters_read(struct counters *counters, enum edge edge, long long *reading) {
    /* An event without a set misses all the time, and a set that fails misses more than all. */
    const struct plan *plan = counters->plan;
    long long now = ticks_now();
    for (size_t i = 0; i < plan->count; i++) {
        bool is_elsewhere = is_omitted(counters, i);
        reading[AT_VALUES + i] = 0;
        reading[at_enabled(plan) + i] = is_elsewhere ? 0 : now;
        reading[at_missed(plan) + i] = reading[at_uncovered(plan) + i] =
            is_elsewhere ? 0 : now + LONGER_THAN_ANY_RUN;
    }
    if (edge == EDGE_END) reading[AT_TICKS] = ticks_now();
    for (size_t left = counters->set_count; left > 0; left--) {
        size_t at = edge == EDGE_START ? left - 1 : counters->set_count - left;
        if (read_set(counters, &counters->sets[at], reading) != PAPI_OK)
            give_up(counters, &counters->sets[at]);
    }
    if (edge == EDGE_START) reading[AT_TICKS] = ticks_now();
}

int counters_only_set(const struct counters *counters) {
    const struct plan *plan = counters->plan;
    const struct counter_set *set = counters->sets;
    if (counters->set_count != 1 || set->is_multiplexed || set->count != plan->count)
        return PAPI_NULL;
    for (size_t i = 0; i < plan->count; i++) {
        const struct planned_event *event = plan->events[i];
        if (event->is_instant || event->needs_resets || event->data_type == PAPI_DATATYPE_FP64 ||
            event->scope != PAPILLON_SCOPE_THREAD)
            return PAPI_NULL;
    }
    return set->handle;
}
