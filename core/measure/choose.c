#include "choose.h"

#include "computed.h"
#include "counters.h"
#include "problems.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define SEPARATORS ",;\"'" BLANKS

/* ---- Lists ---- */

/* Copies the next item without the blanks around its `=`, and returns the rest, or NULL at the end.
 * In an event such as cpu/event=1,umask=2/ the commas are the event's own. */
static const char *take_item(const char *list, bool has_terms, char *item) {
    list += strspn(list, SEPARATORS);
    if (!*list) return NULL;
    char last = '\0';
    for (bool in_terms = false; *list; list++) {
        const char *next = list + strspn(list, BLANKS);
        if (next > list && *next && (in_terms || *next == '=' || last == '=')) list = next;
        if (!in_terms && strchr(SEPARATORS, *list)) break;
        if (*list == '/') in_terms = has_terms && !in_terms && strchr(list + 1, '/');
        *item++ = last = *list;
    }
    *item = '\0';
    return list;
}

typedef bool choose_fn(struct plan *plan, struct counters *counters, char *item);

static size_t choose_each(struct plan *plan, struct counters *counters, const char *list,
                          bool has_terms, choose_fn *choose) {
    char *item = malloc(strlen(list) + 1);
    size_t failures = !item;
    if (!item) problem("out of memory for the list \"%.200s\"", list);
    while (item && (list = take_item(list, has_terms, item)))
        failures += !choose(plan, counters, item);
    free(item);
    return failures;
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

static bool choose_event(struct plan *plan, struct counters *counters, char *item) {
    enum value_choice choice = take_suffix(item);
    bool is_added = choice != VALUE_INSTANT && computed_is_ratio(item)
                        ? computed_add(plan, counters, item)
                        : plan_add_event(plan, counters, item, choice) >= 0;
    if (!is_added) counters_report_refusal(counters, item);
    return is_added;
}

size_t choose_events(struct plan *plan, struct counters *counters, const char *list) {
    return choose_each(plan, counters, list, true, choose_event);
}

/* ---- Groups ---- */

/* The events that a group's variables stand for on this machine. */
struct binding {
    struct plan *plan;
    struct counters *counters;
    size_t count;
    papillon_term_t terms[MOST_EVENTS];
};

static bool bind_event(struct binding *binding, const char *variable, const char *name) {
    int position = -1;
    if (binding->count == MOST_EVENTS)
        counters_refuse(binding->counters, "the group has more than 512 events");
    else if (computed_is_ratio(name))
        counters_refuse(binding->counters, "it is a ratio; give the group its terms instead");
    else
        position = plan_add_event(binding->plan, binding->counters, name, VALUE_NATURAL);
    if (position >= 0)
        binding->terms[binding->count++] = (papillon_term_t){variable, (size_t)position};
    return position >= 0;
}

/* Returns the component that `pattern` names, if that works, and else -1 with a refusal. */
static int component_of(struct counters *counters, const char *pattern) {
    const char *end = strstr(pattern, ":::");
    if (!end) return counters_refuse(counters, "a name with `*` must begin with COMPONENT:::");
    char name[PAPI_MAX_STR_LEN];
    snprintf(name, sizeof name, "%.*s", (int)(end - pattern), pattern);
    int component = PAPI_get_component_index(name);
    const PAPI_component_info_t *info = component < 0 ? NULL : PAPI_get_component_info(component);
    if (!info) return counters_refuse(counters, papillon_error_detail());
    return info->disabled ? counters_refuse(counters, info->disabled_reason) : component;
}

/* All matches or none: part of a sum would be a wrong number. */
static bool bind_matches(struct binding *binding, const char *variable, const char *pattern) {
    int component = component_of(binding->counters, pattern), code = PAPI_NATIVE_MASK;
    if (component < 0) return false;
    size_t first = binding->count;
    char name[PAPI_MAX_STR_LEN];
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, component) == PAPI_OK;
         step = PAPI_ENUM_EVENTS) {
        if (PAPI_event_code_to_name(code, name) != PAPI_OK) continue;
        if (fnmatch(pattern, name, FNM_CASEFOLD) != 0 || bind_event(binding, variable, name))
            continue;
        binding->count = first;
        return false;
    }
    if (binding->count == first) counters_refuse(binding->counters, "no event here matches");
    return binding->count > first;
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

static bool add_group(struct plan *plan, struct counters *counters, const char *name,
                      bool is_silent) {
    papillon_group_t *group;
    if (papillon_group_load(name, &group) != PAPI_OK) {
        problem("%s", papillon_error_detail());
        return false;
    }
    struct binding binding = {.plan = plan, .counters = counters};
    bool is_whole = true;
    for (const papillon_group_event_t *const *line = group->events; *line; line++) {
        const papillon_group_event_t *event = *line;
        if (find_terms(&binding, event->variable, NULL) > 0) continue;
        if ((strchr(event->name, '*') ? bind_matches : bind_event)(&binding, event->variable,
                                                                   event->name))
            continue;
        if (event->is_optional || has_alternative(line)) continue;
        if (!is_silent) counters_report_refusal(counters, event->name);
        is_whole = false;
    }
    for (const papillon_group_metric_t *const *metric = group->metrics; *metric; metric++)
        add_metric(&binding, group->name, *metric);
    papillon_group_free(group);
    return is_whole;
}

static bool choose_group(struct plan *plan, struct counters *counters, char *item) {
    return add_group(plan, counters, item, false);
}

size_t choose_groups(struct plan *plan, struct counters *counters, const char *list) {
    return choose_each(plan, counters, list, false, choose_group);
}

bool choose_group_if_possible(struct plan *plan, struct counters *counters, const char *name) {
    return add_group(plan, counters, name, true);
}
