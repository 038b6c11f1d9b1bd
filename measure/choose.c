#include "measure/choose.h"

#include "common/ascii.h"
#include "measure/collector.h"
#include "measure/computed.h"
#include "measure/problems.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Lists ---- */

/* Each copies the next item of a list, and returns the rest, or NULL at the end. */
typedef const char *take_fn(const char *list, char *item);

/* Drops the blanks around an `=`. In cpu/event=1,umask=2/ the comma is the event's own. */
static const char *take_event(const char *list, char *item) {
    list += strspn(list, LIST_SEPARATORS);
    if (!*list) return NULL;
    char last = '\0';
    for (bool in_terms = false; *list; list++) {
        const char *next = list + strspn(list, LIST_BLANKS);
        if (next > list && *next && (in_terms || *next == '=' || last == '=')) list = next;
        if (!in_terms && strchr(LIST_SEPARATORS, *list)) break;
        if (*list == '/') in_terms = !in_terms && strchr(list + 1, '/');
        *item++ = last = *list;
    }
    *item = '\0';
    return list;
}

/* A path may have blanks in it. */
static const char *take_group(const char *list, char *item) {
    list += strspn(list, LIST_SEPARATORS);
    size_t length = strcspn(list, ",;");
    if (!memchr(list, '/', length)) length = strcspn(list, LIST_SEPARATORS);
    while (length > 0 && strchr(LIST_SEPARATORS, list[length - 1])) length--;
    *(char *)mempcpy(item, list, length) = '\0';
    return length > 0 ? list + length : NULL;
}

typedef void choose_fn(struct plan *plan, struct collector *collector, char *item);

static void choose_each(struct plan *plan, struct collector *collector, const char *list,
                        take_fn *take, choose_fn *choose) {
    char *item = malloc(strlen(list) + 1);
    if (!item) problem("out of memory for the list \"%.200s\"", list);
    while (item && (list = take(list, item))) choose(plan, collector, item);
    free(item);
}

/* ---- Events ---- */

static enum value_choice take_suffix(char *item) {
    char *suffix = strrchr(item, '=');
    if (!suffix) return VALUE_NATURAL;
    for (enum value_choice choice = VALUE_DELTA; choice <= VALUE_INSTANT; choice++)
        if (papillon_name_distance(suffix, choice == VALUE_DELTA ? "=delta" : "=instant") == 0) {
            *suffix = '\0';
            return choice;
        }
    return VALUE_NATURAL;
}

static void choose_event(struct plan *plan, struct collector *collector, char *item) {
    enum value_choice choice = take_suffix(item);
    bool is_added = choice != VALUE_INSTANT && computed_is_ratio(item)
                        ? computed_add(plan, collector, item)
                        : plan_add_event(plan, collector, item, choice) >= 0;
    if (!is_added) collector_report_refusal(collector, item);
}

void choose_events(struct plan *plan, struct collector *collector, const char *list) {
    choose_each(plan, collector, list, take_event, choose_event);
}

/* ---- Groups ---- */

/* The events that a group's variables stand for on this machine. */
struct binding {
    struct plan *plan;
    struct collector *collector;
    size_t count;
    papillon_term_t terms[MOST_EVENTS];
    char last_refusal[REFUSAL_SIZE];
};

static bool bind_event(struct binding *binding, const char *variable, const char *name) {
    int position = -1;
    if (binding->count == MOST_EVENTS)
        collector_refuse(binding->collector, "the group has more than 512 events");
    else if (computed_is_ratio(name))
        collector_refuse(binding->collector, "it is a ratio; give the group its terms instead");
    else
        position = plan_add_event(binding->plan, binding->collector, name, VALUE_NATURAL);
    if (position >= 0)
        binding->terms[binding->count++] = (papillon_term_t){variable, (size_t)position};
    return position >= 0;
}

static const char *without_component(const char *name) {
    const char *end = strstr(name, ":::");
    return end ? end + strlen(":::") : name;
}

/* Returns the component that `pattern` names, if that works, and else NULL with a refusal. */
static const PAPI_component_info_t *component_of(struct collector *collector, const char *pattern) {
    const char *end = strstr(pattern, ":::");
    if (!end)
        return collector_refuse(collector, "a name with `*` must begin with COMPONENT:::"), NULL;
    char name[PAPI_MAX_STR_LEN];
    snprintf(name, sizeof name, "%.*s", (int)(end - pattern), pattern);
    int component = PAPI_get_component_index(name);
    const PAPI_component_info_t *info = component < 0 ? NULL : PAPI_get_component_info(component);
    if (info && !info->disabled) return info;
    collector_refuse(collector, info ? info->disabled_reason : papillon_error_detail());
    return NULL;
}

/* Returns false, with a refusal, if the event matches and cannot be counted. */
static bool bind_if_match(struct binding *binding, const char *variable, const char *pattern,
                          int code) {
    PAPI_event_info_t info;
    /* The first call is far cheaper, but has no room for long names. */
    if (PAPI_event_code_to_name(code, info.symbol) != PAPI_OK &&
        PAPI_get_event_info(code, &info) != PAPI_OK)
        return collector_refuse(binding->collector, papillon_error_detail()), false;
    return !ascii_matches(without_component(pattern), without_component(info.symbol)) ||
           bind_event(binding, variable, info.symbol);
}

static bool bind_each_match(struct binding *binding, const char *variable, const char *pattern,
                            int component) {
    int code = PAPI_NATIVE_MASK, status = PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, component);
    for (; status == PAPI_OK; status = PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, component))
        if (!bind_if_match(binding, variable, pattern, code)) return false;
    if (status != PAPI_ENOEVNT) collector_refuse(binding->collector, papillon_error_detail());
    return status == PAPI_ENOEVNT;
}

/* All matches or none: part of a sum would be a wrong number. A component does not list what this
 * user may not read, but gives the cause as its limitation. */
static bool bind_matches(struct binding *binding, const char *variable, const char *pattern) {
    const PAPI_component_info_t *info = component_of(binding->collector, pattern);
    if (!info) return false;
    size_t first = binding->count;
    if (!bind_each_match(binding, variable, pattern, info->CmpIdx)) {
        binding->count = first;
        return false;
    }
    if (binding->count == first) {
        collector_refuse(binding->collector, info->partially_disabled
                                                 ? info->partially_disabled_reason
                                                 : "no event here matches");
        return false;
    }
    if (info->partially_disabled && papillon_component_scope(info->CmpIdx) == PAPILLON_SCOPE_NODE)
        problem("the sum of %.900s may lack events: %s", pattern, info->partially_disabled_reason);
    return true;
}

/* Appends the terms of a variable to `terms`, if that is not NULL, and returns their number. */
static size_t find_terms(const struct binding *binding, const char *variable,
                         papillon_term_t *terms) {
    size_t count = 0;
    for (size_t i = 0; i < binding->count; i++) {
        if (strcmp(binding->terms[i].variable, variable) != 0) continue;
        if (terms) terms[count] = binding->terms[i];
        count++;
    }
    return count;
}

/* A group's events mostly fail together. */
static void report_refusal(struct binding *binding, const char *event) {
    struct collector *collector = binding->collector;
    const char *reason = collector_reason(collector, event);
    if (strcmp(reason, binding->last_refusal) == 0)
        collector_refuse(collector, "for the same reason");
    else
        snprintf(binding->last_refusal, REFUSAL_SIZE, "%s", reason);
    collector_report_refusal(collector, event);
}

static bool has_alternative(const papillon_group_event_t *const *event) {
    for (size_t i = 1; event[i]; i++)
        if (strcmp(event[i]->variable, event[0]->variable) == 0) return true;
    return false;
}

static void add_metric(const struct binding *binding, const char *group,
                       const papillon_group_metric_t *metric) {
    papillon_term_t terms[MOST_EVENTS];
    struct planned_metric wanted = {
        .name = metric->name, .group = group, .unit = metric->unit, .formula = metric->formula};
    for (const char *const *variable = metric->variables; *variable; variable++) {
        size_t count = find_terms(binding, *variable, terms + wanted.term_count);
        if (count == 0) return;
        wanted.term_count += count;
    }
    plan_add_metric(binding->plan, &wanted, terms);
}

static bool add_group(struct plan *plan, struct collector *collector, const char *name,
                      bool is_silent) {
    papillon_group_t *group;
    if (papillon_group_load(name, &group) != PAPI_OK) {
        problem("%s", papillon_error_detail());
        return false;
    }
    struct binding binding = {.plan = plan, .collector = collector};
    bool is_whole = true;
    for (const papillon_group_event_t *const *line = group->events; *line; line++) {
        const papillon_group_event_t *event = *line;
        if (find_terms(&binding, event->variable, NULL) > 0) continue;
        if ((strchr(event->name, '*') ? bind_matches : bind_event)(&binding, event->variable,
                                                                   event->name))
            continue;
        if (event->is_optional || has_alternative(line)) continue;
        if (!is_silent) report_refusal(&binding, event->name);
        is_whole = false;
    }
    for (const papillon_group_metric_t *const *metric = group->metrics; *metric; metric++)
        add_metric(&binding, group->name, *metric);
    papillon_group_free(group);
    return is_whole;
}

static void choose_group(struct plan *plan, struct collector *collector, char *item) {
    add_group(plan, collector, item, false);
}

void choose_groups(struct plan *plan, struct collector *collector, const char *list) {
    choose_each(plan, collector, list, take_group, choose_group);
}

bool choose_group_if_possible(struct plan *plan, struct collector *collector, const char *name) {
    return add_group(plan, collector, name, true);
}
