#include "papi_report/columns.h"

#include "common/ascii.h"

#include <math.h>
#include <papillon/formula.h>
#include <papillon/layers.h>
#include <stdlib.h>
#include <string.h>

struct linker {
    struct run *run;
    const struct report_file *file;
    const struct groups *groups;
    struct links *links;
    json_t *linked; /* the names of variables that have their events */
};

static void add_link(const struct linker *linker, size_t event, struct column *column) {
    struct links *links = linker->links;
    links->items = with_room(links->items, links->count, sizeof *links->items);
    links->items[links->count++] = (struct link){event, column->position};
    const struct event *source = &linker->file->events[event];
    if (source->scope > column->scope) column->scope = source->scope;
    column->is_level |= source->is_level;
    if (source->is_level) column->combine = source->combine;
    column->has_devices |= source->device != NULL;
}

static void add_node_link(struct links *links, const struct column *part,
                          const struct column *column, const char *device) {
    if (column->scope != SCOPE_NODE) return;
    links->node_items = with_room(links->node_items, links->node_count, sizeof *links->node_items);
    links->node_items[links->node_count++] =
        (struct node_link){part->position, column->position, device};
}

static struct column *variable_named(struct run *run, const char *name) {
    struct column *column = run_find_column(run, KIND_VARIABLE, name);
    return column ? column : run_add_column(run, KIND_VARIABLE, name, "");
}

/* Ranks may see different sets of devices, so each device's part of a sum is kept apart. The
 * variable's links begin at `first`. */
static void link_devices(const struct linker *linker, const struct column *variable, size_t first) {
    json_t *parts = json_object();
    for (size_t i = first, end = linker->links->count; i < end; i++) {
        size_t event = linker->links->items[i].event;
        const char *device = linker->file->events[event].device;
        const json_t *known = json_object_get(parts, device ? device : "");
        struct column *part = known ? linker->run->columns[json_integer_value(known)] : NULL;
        if (!part) {
            char *name = tool_format("%s\n%zu", variable->name, json_object_size(parts));
            part = variable_named(linker->run, name);
            free(name);
            json_object_set_new_nocheck(parts, device ? device : "",
                                        json_integer((json_int_t)part->position));
            add_node_link(linker->links, part, variable, device);
        }
        add_link(linker, event, part);
    }
    json_decref(parts);
}

static void link_events(const struct linker *linker, struct column *variable,
                        const json_t *events) {
    size_t first = linker->links->count;
    for (size_t i = 0; i < json_array_size(events); i++)
        for (size_t event = 0; event < linker->file->event_count; event++)
            if (strcmp(linker->file->events[event].name,
                       json_string_value(json_array_get(events, i))) == 0)
                add_link(linker, event, variable);
    if (variable->has_devices)
        link_devices(linker, variable, first);
    else
        add_node_link(linker->links, variable, variable, NULL);
}

/* The metrics of a group share its variables. */
static struct column *link_variable(const struct linker *linker, const json_t *metric,
                                    const char *variable, const json_t *events) {
    const char *group = text_at(metric, "group", "");
    char *name =
        tool_format("%s\n%s\n%s", group, *group ? "" : text_at(metric, "name", ""), variable);
    struct column *column = variable_named(linker->run, name);
    if (!json_object_get(linker->linked, name)) link_events(linker, column, events);
    json_object_set_new_nocheck(linker->linked, name, json_true());
    free(name);
    return column;
}

static bool uses_time(const char *formula, const papillon_term_t *terms, size_t count) {
    const char **names = tool_allocate(count, sizeof *names);
    for (size_t i = 0; i < count; i++) names[i] = terms[i].variable;
    papillon_formula_t *compiled = NULL;
    papillon_mute_errors();
    int status = papillon_formula_compile(formula, names, count, &compiled);
    papillon_unmute_errors();
    papillon_formula_free(compiled);
    free(names);
    return status != PAPI_OK;
}

static void define_metric(struct run *run, const json_t *metric, const papillon_term_t *terms,
                          size_t count) {
    struct column *column =
        run_add_column(run, KIND_METRIC, text_at(metric, "name", ""), text_at(metric, "unit", ""));
    column->group = tool_format("%s", text_at(metric, "group", ""));
    column->formula = tool_format("%s", text_at(metric, "formula", ""));
    const json_t *node = json_object_get(metric, "topdown");
    if (node) {
        column->parent = tool_format("%s", text_at(node, "parent", ""));
        column->threshold = tool_format("%s", text_at(node, "threshold", ""));
        column->pmu = tool_format("%s", text_at(node, "pmu", ""));
    }
    column->terms = tool_allocate(count, sizeof *column->terms);
    for (; column->term_count < count; column->term_count++) {
        const struct column *variable = run->columns[terms[column->term_count].position];
        column->terms[column->term_count] = variable->position;
        if (variable->scope > column->scope) column->scope = variable->scope;
        column->is_level |= variable->is_level;
    }
    column->is_rate = uses_time(column->formula, terms, count);
    if (papillon_metric_compile(column->formula, terms, count, &column->compiled) != PAPI_OK)
        run_note(run, tool_format("%s has no value: %s", column->name, papillon_error_detail()));
}

static void mark_terms_of_tree(const struct run *run, const json_t *events) {
    for (size_t i = 0; i < json_array_size(events); i++) {
        struct column *event =
            run_find_column(run, KIND_EVENT, json_string_value(json_array_get(events, i)));
        if (event) event->is_term_of_tree = true;
    }
}

static void link_metric(const struct linker *linker, const json_t *metric) {
    bool is_node = json_object_get(metric, "topdown");
    if (linker->groups->only_topdown && !is_node &&
        !ascii_after(text_at(metric, "group", ""), "topdown"))
        return;
    const struct column *known =
        run_find_column(linker->run, KIND_METRIC, text_at(metric, "name", ""));
    if (known && strcmp(known->formula, text_at(metric, "formula", "")) != 0) {
        run_note(linker->run, tool_format("%s has several formulas; only %s is used", known->name,
                                          known->formula));
        return;
    }
    json_t *variables = json_object_get(metric, "variables"), *events;
    papillon_term_t *terms = tool_allocate(json_object_size(variables), sizeof *terms);
    size_t count = 0;
    const char *variable;
    json_object_foreach(variables, variable, events) {
        size_t position = link_variable(linker, metric, variable, events)->position;
        terms[count++] = (papillon_term_t){variable, position};
        if (is_node && !known) mark_terms_of_tree(linker->run, events);
    }
    if (!known) define_metric(linker->run, metric, terms, count);
    free(terms);
}

/* Returns the names of the file's events that the variable's first usable line means. */
static json_t *events_of(const struct report_file *file, const papillon_group_t *group,
                         const char *variable) {
    json_t *names = json_array();
    for (const papillon_group_event_t *const *line = group->events;
         *line && json_array_size(names) == 0; line++) {
        if (!ascii_equal((*line)->variable, variable)) continue;
        for (const struct event *event = file->events; event < file->events + file->event_count;
             event++)
            if (!event->is_running_total && ascii_matches((*line)->name, event->name))
                json_array_append_new(names, json_string(event->name));
    }
    return names;
}

static bool is_optional(const papillon_group_t *group, const char *variable) {
    for (const papillon_group_event_t *const *line = group->events; *line; line++)
        if (ascii_equal((*line)->variable, variable) && !(*line)->is_optional) return false;
    return true;
}

static void link_group(const struct linker *linker, const papillon_group_t *group) {
    for (const papillon_group_metric_t *const *metric = group->metrics; *metric; metric++) {
        json_t *variables = json_object();
        const char *missing = NULL;
        for (const char *const *name = (*metric)->variables; *name && !missing; name++) {
            json_t *events = events_of(linker->file, group, *name);
            if (json_array_size(events) == 0) missing = *name;
            json_object_set_new(variables, *name, events);
        }
        if (missing && linker->groups->are_chosen && !is_optional(group, missing))
            run_note(linker->run,
                     tool_format("%s has no value: no event for `%s` of the group %s was counted, "
                                 "or only with =instant",
                                 (*metric)->name, missing, group->name));
        json_t *definition = missing
                                 ? NULL
                                 : json_pack("{ss ss ss ss sO}", "name", (*metric)->name, "group",
                                             group->name, "unit", (*metric)->unit, "formula",
                                             (*metric)->formula, "variables", variables);
        if (definition) link_metric(linker, definition);
        json_decref(definition);
        json_decref(variables);
    }
}

bool link_columns(struct run *run, struct report_file *file, const struct groups *groups,
                  struct links *links) {
    for (size_t i = 0; i < file->event_count; i++) {
        const struct event *event = &file->events[i];
        const struct column *known = run_find_column(run, KIND_EVENT, event->name);
        if (known && (known->is_level != event->is_level || known->scope != event->scope ||
                      known->combine != event->combine || units_differ(known->unit, event->unit)))
            return damaged(file, "event \"%s\" has another type, scope or unit in earlier files",
                           event->name);
    }
    struct linker linker = {run, file, groups, links, json_object()};
    for (size_t i = 0; i < file->event_count && !groups->only_topdown; i++) {
        const struct event *event = &file->events[i];
        struct column *column = run_find_column(run, KIND_EVENT, event->name);
        if (!column) column = run_add_column(run, KIND_EVENT, event->name, event->unit);
        add_link(&linker, i, column);
        add_node_link(links, column, column, event->device);
    }
    size_t metric_count = json_array_size(file->metrics);
    for (size_t i = 0; i < metric_count; i++)
        link_metric(&linker, json_array_get(file->metrics, i));
    for (size_t i = 0; i < groups->count && (groups->are_chosen || metric_count == 0); i++)
        link_group(&linker, groups->items[i]);
    json_decref(linker.linked);
    return true;
}

void links_free(struct links *links) {
    free(links->items);
    free(links->node_items);
}

void values_of(const struct run *run, const struct links *links, const struct reading *readings,
               struct amount *values) {
    for (size_t i = 0; i < run->column_count; i++) values[i] = (struct amount){{NAN, NAN}, 0, 1};
    for (size_t i = 0; i < links->count; i++) values[links->items[i].column].value[INCLUSIVE] = 0;
    for (const struct link *link = links->items; link < links->items + links->count; link++) {
        const struct reading *reading = &readings[link->event];
        struct amount *value = &values[link->column];
        value->value[INCLUSIVE] += reading->value;
        value->value[PEAK] = reading->peak;
        value->share = fmin(value->share, reading->share);
    }
}

void evaluate_metrics(const struct run *run, struct amounts *amounts, enum side side) {
    double *values = tool_resize(NULL, amounts->width, sizeof *values);
    for (size_t i = 0; i < amounts->width; i++) values[i] = amounts->in[i].value[side];
    for (size_t i = 0; i < amounts->width; i++) {
        const struct column *metric = run->columns[i];
        if (metric->kind != KIND_METRIC) continue;
        struct amount *amount = &amounts->in[i];
        amount->value[side] =
            side != INCLUSIVE && metric->is_level
                ? NAN
                : papillon_metric_evaluate(metric->compiled, values, values[TIME_COLUMN] / 1e9);
        for (size_t term = 0; term < metric->term_count; term++)
            amount->share = fmin(amount->share, amounts->in[metric->terms[term]].share);
    }
    free(values);
}
