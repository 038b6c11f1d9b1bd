#include "measure/choose.h"

#include "common/ascii.h"
#include "common/pasted.h"
#include "measure/collector.h"
#include "measure/computed.h"
#include "measure/problems.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* ---- Events ---- */

struct choosing {
    struct plan *plan;
    struct collector *collector;
    const struct event_listener *listener; /* or NULL */
};

enum { NOT_PLANNED = -1, AS_METRIC = -2 };

/* After a vendor's name, two of perf's letters have a meaning of libpfm4's. */
static void warn_of_other_meaning(const char *name) {
    const char *colon = strrchr(name, ':'), *dot = strchr(name, '.');
    if (!colon || !dot || dot > colon || strchr(name, '/')) return;
    if (strcmp(colon, ":e") == 0)
        problem("in %.900s, :e counts edges; write :e=1 for that, or :excl for perf's :e", name);
    if (strcmp(colon, ":I") == 0)
        problem("in %.900s, :I inverts the count; write :i=1 for that, or leave it out", name);
}

/* Returns a position or one of the above. Says why, unless that is because its group is full. */
static int add_listed(const struct choosing *choosing, const struct listed_event *event) {
    struct plan *plan = choosing->plan;
    struct collector *collector = choosing->collector;
    collector->is_full = false;
    if (choosing->listener && choosing->listener->is_own(event->name)) return NOT_PLANNED;
    int position;
    if (event->choice != VALUE_INSTANT && computed_is_ratio(event->name))
        position = computed_add(plan, collector, event->name) ? AS_METRIC : NOT_PLANNED;
    else
        position = plan_add_labelled_event(plan, collector, event->name, event->choice,
                                           event->is_renamed ? event->label : NULL);
    if (position >= 0) warn_of_other_meaning(event->name);
    if (position == NOT_PLANNED && !(collector->is_full && plan->open_counter_group))
        collector_report_refusal(collector, event->name);
    return position;
}

static bool spans_components(const struct plan *plan, size_t first) {
    for (size_t i = first; i < plan->count; i++)
        if (plan->events[i]->component != plan->events[first]->component) return true;
    return false;
}

/* Returns false, with nothing added, if they do not fit. */
static bool add_together(const struct choosing *choosing, const struct list_item *item,
                         int *positions) {
    struct plan *plan = choosing->plan;
    size_t first = plan->count;
    plan_begin_counter_group(plan, choosing->collector);
    for (size_t i = 0; i < item->count; i++) {
        positions[i] = add_listed(choosing, &item->events[i]);
        if (positions[i] == NOT_PLANNED && choosing->collector->is_full &&
            plan->open_counter_group) {
            plan_drop_counter_group(plan, choosing->collector);
            return false;
        }
    }
    if (plan->open_counter_group && spans_components(plan, first))
        problem("%.*s has events of several components, and only those of one count together",
                MIN(item->length, 900), item->text);
    plan_end_counter_group(plan);
    return true;
}

static void choose_item(const struct list_item *item, void *context) {
    const struct choosing *choosing = context;
    const char *mistake =
        item->count > MOST_EVENTS ? "a run has at most 512 events" : item->mistake;
    if (mistake) {
        problem("cannot count %.*s: %s", MIN(item->length, 900), item->text, mistake);
        return;
    }
    int positions[MOST_EVENTS];
    bool is_together = item->is_group && add_together(choosing, item, positions);
    bool is_refused = item->is_group && !is_together && !item->is_weak;
    if (is_refused)
        problem("cannot count %.*s: %s; make the group smaller, or put :W after it to let its "
                "events take turns",
                MIN(item->length, 900), item->text, choosing->collector->refusal);
    for (size_t i = 0; i < item->count; i++) {
        int position = is_together  ? positions[i]
                       : is_refused ? NOT_PLANNED
                                    : add_listed(choosing, &item->events[i]);
        if (choosing->listener && position != AS_METRIC)
            choosing->listener->hear(&item->events[i], position, choosing->listener->context);
    }
}

void choose_events_for(const struct event_listener *listener, struct plan *plan,
                       struct collector *collector, const char *list) {
    if (!event_list_visit(list, choose_item, &(struct choosing){plan, collector, listener}))
        problem("out of memory for the list \"%.200s\"", list);
}

void choose_events(struct plan *plan, struct collector *collector, const char *list) {
    choose_events_for(NULL, plan, collector, list);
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

static char *without_separators(char *text) {
    text += strspn(text, LIST_SEPARATORS);
    for (char *end = strchr(text, '\0'); end > text && strchr(LIST_SEPARATORS, end[-1]);)
        *--end = '\0';
    return text;
}

/* A path may have blanks in it, and any character if the file is there. */
static void add_groups_between_commas(struct plan *plan, struct collector *collector, char *text) {
    text = without_separators(text);
    bool is_path = strchr(text, '/');
    if (!is_path || access(text, F_OK) != 0)
        text = without_separators(pasted_clean(text, PASTED_PUNCTUATION_TOO));
    for (char *name; (name = strsep(&text, is_path ? "" : LIST_SEPARATORS));)
        if (*name) add_group(plan, collector, name, false);
}

void choose_groups(struct plan *plan, struct collector *collector, const char *list) {
    char *copy = strdup(list), *rest = copy;
    if (!copy) problem("out of memory for the list \"%.200s\"", list);
    for (char *part; (part = strsep(&rest, ",;"));)
        add_groups_between_commas(plan, collector, part);
    free(copy);
}

bool choose_group_if_possible(struct plan *plan, struct collector *collector, const char *name) {
    return add_group(plan, collector, name, true);
}
