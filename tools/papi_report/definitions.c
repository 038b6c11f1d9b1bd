#include "papi_report/definitions.h"

#include <string.h>

void definitions_add(struct run *run, const struct report_file *file) {
    if (!run->definitions) run->definitions = json_object();
    for (const struct event *event = file->events; event < file->events + file->event_count;
         event++) {
        if (!*event->definition) continue;
        const char *known = text_at(run->definitions, event->name, NULL);
        if (!known)
            json_object_set_new(run->definitions, event->name, json_string(event->definition));
        else if (strcmp(known, event->definition) != 0)
            run_note(run, tool_format("%s is defined as %s in some files and as %s in others",
                                      event->name, known, event->definition));
    }
}

void definitions_compare(const struct run *before, struct run *after) {
    for (size_t i = 0; i < after->column_count; i++) {
        const char *name = after->columns[i]->name;
        if (after->columns[i]->kind != KIND_EVENT || !run_find_column(before, KIND_EVENT, name))
            continue;
        const char *old = text_at(before->definitions, name, NULL);
        const char *new = text_at(after->definitions, name, NULL);
        if (old && new &&strcmp(old, new) != 0)
            run_note(after, tool_format("the runs' definitions of %s differ: %s before, %s after",
                                        name, old, new));
        else if (!old != !new)
            run_note(after, tool_format("the run %s does not record its definition of %s, which "
                                        "may have counted something else",
                                        old ? "after" : "before", name));
    }
}
