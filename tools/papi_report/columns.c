#include "papi_report/columns.h"

#include "common/ascii.h"

#include <stdlib.h>
#include <string.h>

struct linker {
    struct run *run;
    const struct report_file *file;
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
}

/* The metrics of a group share its variables. */
static struct column *link_variable(const struct linker *linker, const json_t *metric,
                                    const char *variable, const json_t *events) {
    const char *group = text_at(metric, "group", "");
    char *name =
        tool_format("%s\n%s\n%s", group, *group ? "" : text_at(metric, "name", ""), variable);
    struct column *column = run_find_column(linker->run, KIND_VARIABLE, name);
    if (!column) column = run_add_column(linker->run, KIND_VARIABLE, name, "");
    for (size_t i = 0; !json_object_get(linker->linked, name) && i < json_array_size(events); i++)
        for (size_t event = 0; event < linker->file->event_count; event++)
            if (strcmp(linker->file->events[event].name,
                       json_string_value(json_array_get(events, i))) == 0)
                add_link(linker, event, column);
    json_object_set_new_nocheck(linker->linked, name, json_true());
    free(name);
    return column;
}

static void define_metric(struct run *run, const json_t *metric, const papillon_term_t *terms,
                          size_t count) {
    struct column *column =
        run_add_column(run, KIND_METRIC, text_at(metric, "name", ""), text_at(metric, "unit", ""));
    column->group = tool_format("%s", text_at(metric, "group", ""));
    column->formula = tool_format("%s", text_at(metric, "formula", ""));
    column->terms = tool_allocate(count, sizeof *column->terms);
    for (; column->term_count < count; column->term_count++) {
        const struct column *variable = run->columns[terms[column->term_count].position];
        column->terms[column->term_count] = variable->position;
        if (variable->scope > column->scope) column->scope = variable->scope;
        column->is_level |= variable->is_level;
    }
    if (papillon_metric_compile(column->formula, terms, count, &column->compiled) != PAPI_OK)
        run_note(run, tool_format("%s has no value: %s", column->name, papillon_error_detail()));
}

static void link_metric(const struct linker *linker, const json_t *metric) {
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
            if (!event->is_level && ascii_matches((*line)->name, event->name))
                json_array_append_new(names, json_string(event->name));
    }
    return names;
}

static void link_group(const struct linker *linker, const papillon_group_t *group) {
    for (const papillon_group_metric_t *const *metric = group->metrics; *metric; metric++) {
        json_t *variables = json_object();
        bool has_events = true;
        for (const char *const *name = (*metric)->variables; *name && has_events; name++) {
            json_t *events = events_of(linker->file, group, *name);
            has_events = json_array_size(events) > 0;
            json_object_set_new(variables, *name, events);
        }
        json_t *definition = !has_events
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
                      units_differ(known->unit, event->unit)))
            return damaged(file, "event \"%s\" has another type, scope or unit in earlier files",
                           event->name);
    }
    struct linker linker = {run, file, links, json_object()};
    for (size_t i = 0; i < file->event_count; i++) {
        const struct event *event = &file->events[i];
        struct column *column = run_find_column(run, KIND_EVENT, event->name);
        add_link(&linker, i,
                 column ? column : run_add_column(run, KIND_EVENT, event->name, event->unit));
    }
    size_t metric_count = json_array_size(file->metrics);
    for (size_t i = 0; i < metric_count; i++)
        link_metric(&linker, json_array_get(file->metrics, i));
    for (size_t i = 0; i < groups->count && (groups->are_chosen || metric_count == 0); i++)
        link_group(&linker, groups->items[i]);
    json_decref(linker.linked);
    return true;
}
