#include "measure/plan.h"

#include "measure/collector.h"
#include "measure/definition.h"
#include "measure/problems.h"

#include <papi_plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An event may be called `cycles`, say, which has another meaning in a report's records. */
static bool is_reserved(const char *name) {
    static const char *const keys[] = {"name", "parent_region_id", "region_count", "cycles",
                                       "real_time_nsec"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (strcmp(name, keys[i]) == 0) return true;
    return false;
}

static enum combine combine_of(int kind, bool is_level, enum value_choice choice) {
    if (kind == PAPI_KIND_MAXIMUM) return COMBINE_MAXIMUM;
    if (kind == PAPI_KIND_MINIMUM) return COMBINE_MINIMUM;
    if (kind == PAPI_KIND_INTERVAL) return COMBINE_NONE;
    if (is_level && choice != VALUE_DELTA) return COMBINE_MEAN;
    return choice == VALUE_INSTANT ? COMBINE_LAST : COMBINE_SUM;
}

static int describe(struct planned_event *event, enum value_choice choice) {
    PAPI_event_info_t info;
    const char *unit;
    int status = PAPI_get_event_info(event->code, &info);
    if (status == PAPI_OK) status = papillon_event_scale(event->code, &event->scale, &unit);
    if (status != PAPI_OK) return status;
    if (strcmp(unit, "pointer") == 0)
        return papillon_fail(PAPI_ENOSUPP,
                             "its value is an address, which means nothing in a report");
    const char *warning = strstr(info.note, "Warning: ");
    if (warning) problem("%s: %s", info.symbol, warning + strlen("Warning: "));
    event->component = info.component_index;
    const char *device;
    event->scope = event->own_scope = papillon_event_scope(event->code, &device);
    if (event->scope < 0) return event->scope;
    int kind = papillon_event_kind(event->code);
    if (kind >= PAPI_KIND_INTERVAL && choice == VALUE_DELTA)
        return papillon_fail(PAPI_ENOSUPP, "its value belongs to an interval, and two of them "
                                           "cannot be subtracted; leave `=delta` out");
    snprintf(event->device, sizeof event->device, "%s", device);
    snprintf(event->component_name, sizeof event->component_name, "%s",
             papillon_component_name(event->component));
    snprintf(event->unit, sizeof event->unit, "%s", unit);
    event->data_type = info.data_type;
    event->is_level = info.value_type == PAPI_VALUETYPE_ABSOLUTE || kind >= PAPI_KIND_INTERVAL;
    event->combine = combine_of(kind, event->is_level, choice);
    event->is_instant = event->combine != COMBINE_SUM;
    event->may_block = papillon_component_may_block(event->component) != 0;
    event->needs_resets =
        !event->is_instant && papillon_event_shape(event->code) == PAPILLON_SHAPE_AMOUNT;
    return PAPI_OK;
}

static bool has_key(const struct plan *plan, const char *key) {
    for (size_t i = 0; i < plan->count; i++)
        if (strcmp(plan->events[i]->key, key) == 0) return true;
    return false;
}

/* Returns a copy with its names, in one allocation. */
static struct planned_event *copy_event(const struct plan *plan, const struct planned_event *event,
                                        const char *name, const char *label) {
    size_t room = strlen(event->component_name) + strlen(label) + sizeof ":::#1000";
    struct planned_event *copy =
        malloc(sizeof *copy + strlen(event->definition) + 1 + strlen(name) + 1 + room);
    if (!copy) return NULL;
    *copy = *event;
    copy->definition = (char *)(copy + 1);
    copy->name = stpcpy((char *)(copy + 1), event->definition) + 1;
    char *end = copy->key = stpcpy(copy->name, name) + 1;
    if (is_reserved(label)) end = stpcpy(stpcpy(end, event->component_name), ":::");
    end = stpcpy(end, label);
    for (unsigned short number = 2; has_key(plan, copy->key); number++)
        snprintf(end, sizeof "#1000", "#%d", number % 1000);
    return copy;
}

int plan_add_event(struct plan *plan, struct collector *collector, const char *name,
                   enum value_choice choice) {
    return plan_add_labelled_event(plan, collector, name, choice, NULL);
}

int plan_add_labelled_event(struct plan *plan, struct collector *collector, const char *name,
                            enum value_choice choice, const char *label) {
    char definition[DEFINITION_SIZE];
    struct planned_event event = {.definition = definition,
                                  .counter_group = plan->open_counter_group};
    int status = PAPI_event_name_to_code(name, &event.code);
    if (status == PAPI_OK) status = describe(&event, choice);
    if (status == PAPI_OK) status = definition_text(event.code, definition);
    if (status != PAPI_OK) return collector_refuse(collector, papillon_error_detail());

    for (size_t i = 0; i < plan->count; i++) {
        const struct planned_event *known = plan->events[i];
        if (known->code != event.code) continue;
        if (known->is_instant != event.is_instant)
            return collector_refuse(collector,
                                    "it cannot be both `delta` and `instant` in one run");
        if (plan->open_counter_group && known->counter_group != plan->open_counter_group) continue;
        if (!label || strcmp(label, known->key) == 0) return (int)i;
        /* A set takes an event once, so under a second name it needs a set of its own. */
        if (known->counter_group == 0) event.counter_group = ++plan->counter_groups;
    }
    if (plan->count == MOST_EVENTS)
        return collector_refuse(collector, "a run has at most 512 events");
    struct planned_event *added = copy_event(plan, &event, name, label ? label : name);
    if (!added) return collector_refuse(collector, "out of memory");
    if (!collector_add(collector, added, plan->count)) {
        free(added);
        return -1;
    }
    if (collector->target.kind == TARGET_ALL_CPUS) added->scope = PAPILLON_SCOPE_NODE;
    if (collector->target.kind == TARGET_TASK && added->scope == PAPILLON_SCOPE_THREAD)
        added->scope = PAPILLON_SCOPE_PROCESS;
    added->may_take_turns = collector->target.is_multiplexed && !added->is_level &&
                            added->own_scope == PAPILLON_SCOPE_THREAD;
    plan->has_instants |= added->is_instant;
    plan->events[plan->count] = added;
    return (int)plan->count++;
}

void plan_begin_counter_group(struct plan *plan, const struct collector *collector) {
    if (collector->target.is_multiplexed) plan->open_counter_group = ++plan->counter_groups;
}

void plan_end_counter_group(struct plan *plan) { plan->open_counter_group = 0; }

static bool lacks_terms(const struct plan *plan, const struct planned_metric *metric) {
    for (size_t i = 0; i < metric->term_count; i++)
        if (metric->terms[i].position >= plan->count) return true;
    return false;
}

void plan_drop_counter_group(struct plan *plan, struct collector *collector) {
    unsigned group = plan->open_counter_group;
    plan_end_counter_group(plan);
    if (!group) return;
    collector_drop_counter_group(collector, group);
    while (plan->count > 0 && plan->events[plan->count - 1]->counter_group == group)
        free(plan->events[--plan->count]);
    for (struct planned_metric **link = &plan->metrics; *link;)
        if (lacks_terms(plan, *link))
            plan_remove_metric(link);
        else
            link = &(*link)->next;
}

static const char *pack(char **room, const char *text) {
    const char *copy = *room;
    *room = stpcpy(*room, text) + 1;
    return copy;
}

/* Returns a copy with its terms and texts, in one allocation. */
static struct planned_metric *copy_metric(const struct planned_metric *metric,
                                          const papillon_term_t *terms) {
    size_t size = sizeof *metric + strlen(metric->name) + strlen(metric->group) +
                  strlen(metric->unit) + strlen(metric->formula) + 4;
    if (metric->parent)
        size += strlen(metric->parent) + strlen(metric->threshold) + strlen(metric->pmu) + 3;
    for (size_t i = 0; i < metric->term_count; i++)
        size += sizeof *terms + strlen(terms[i].variable) + 1;
    struct planned_metric *copy = calloc(1, size);
    if (!copy) return NULL;
    char *room = (char *)(copy->terms + metric->term_count);
    copy->name = pack(&room, metric->name);
    copy->group = pack(&room, metric->group);
    copy->unit = pack(&room, metric->unit);
    copy->formula = pack(&room, metric->formula);
    if (metric->parent) {
        copy->parent = pack(&room, metric->parent);
        copy->threshold = pack(&room, metric->threshold);
        copy->pmu = pack(&room, metric->pmu);
    }
    copy->term_count = metric->term_count;
    for (size_t i = 0; i < metric->term_count; i++)
        copy->terms[i] = (papillon_term_t){pack(&room, terms[i].variable), terms[i].position};
    return copy;
}

static bool is_same(const struct planned_metric *known, const struct planned_metric *metric,
                    const papillon_term_t *terms) {
    if (strcmp(known->formula, metric->formula) != 0 || known->term_count != metric->term_count)
        return false;
    for (size_t i = 0; i < known->term_count; i++)
        if (known->terms[i].position != terms[i].position) return false;
    return true;
}

void plan_add_metric(struct plan *plan, const struct planned_metric *metric,
                     const papillon_term_t *terms) {
    struct planned_metric wanted = *metric, **link = &plan->metrics;
    char longer[PAPI_HUGE_STR_LEN];
    for (; *link; link = &(*link)->next) {
        if (strcmp((*link)->name, wanted.name) != 0) continue;
        if (is_same(*link, metric, terms)) return;
        if (wanted.name == longer) {
            problem("two metrics are named \"%s\"; the second is left out", longer);
            return;
        }
        snprintf(longer, sizeof longer, "%s (%s)", metric->name, metric->group);
        wanted.name = longer;
    }
    struct planned_metric *added = copy_metric(&wanted, terms);
    if (added && papillon_metric_compile(added->formula, added->terms, added->term_count,
                                         &added->compiled) == PAPI_OK) {
        *link = added;
        return;
    }
    problem("cannot compute %s: %s", metric->name,
            added ? papillon_error_detail() : "out of memory");
    free(added);
}

void plan_remove_metric(struct planned_metric **link) {
    struct planned_metric *metric = *link;
    *link = metric->next;
    papillon_metric_free(metric->compiled);
    free(metric);
}

void plan_free(struct plan *plan) {
    for (size_t i = 0; i < plan->count; i++) free(plan->events[i]);
    while (plan->metrics) plan_remove_metric(&plan->metrics);
    free(plan);
}
