#include "papi_report/papi6.h"

#include "papi_report/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct reader {
    struct parser *parser;
    double megahertz;
    json_t *positions; /* of the events, by name */
    bool has_events;   /* the first of two passes finds them */
};

static void add_event(struct report_file *file, const char *name) {
    const char *colons = strstr(name, ":::");
    char *component = tool_format("%.*s", colons ? (int)(colons - name) : 0, name);
    file->events = with_room(file->events, file->event_count, sizeof *file->events);
    file->events[file->event_count++] =
        (struct event){document_copy(&file->document, name),
                       "",
                       .scale = 1,
                       .scope = strstr(name, "_unc_") ? SCOPE_NODE : scope_in_papi(component),
                       .is_level = has_sensors(component),
                       .combine = has_sensors(component) ? COMBINE_MEAN : COMBINE_LAST,
                       .definition = ""};
    free(component);
}

static bool find_events(struct reader *reader, json_t *entry) {
    struct report_file *file = reader->parser->file;
    const char *name;
    json_t *value;
    json_object_foreach(entry, name, value) {
        if (strcmp(name, "region_count") == 0 || strcmp(name, "cycles") == 0) continue;
        if (!json_object_get(reader->positions, name)) {
            if (file->event_count == MOST_EVENTS)
                return damaged(file, "it has more than %d events", MOST_EVENTS);
            json_object_set_new(reader->positions, name,
                                json_integer((json_int_t)file->event_count));
            add_event(file, name);
        }
        struct event *event =
            &file->events[json_integer_value(json_object_get(reader->positions, name))];
        /* Only this shows that a counter was marked `=instant`. */
        if (event->is_level || !json_object_get(value, "avg")) continue;
        event->is_level = event->is_running_total = true;
        event->combine = COMBINE_MEAN;
    }
    return true;
}

/* An object holds the values of PAPI_hl_read beside the total, or a level's statistics. */
static double value_of(const json_t *value) {
    return json_is_object(value) ? number_at(value, "total", number_at(value, "avg", NAN))
                                 : number_of(value);
}

static bool read_record(struct reader *reader, const char *name, const json_t *entry) {
    struct report_file *file = reader->parser->file;
    struct thread *thread = &file->threads[file->thread_count - 1];
    struct record *record = add_record(reader->parser, thread);
    if (!record) return false;
    record->name = document_copy(&file->document, name);
    record->id = (long long)thread->count - 1;
    record->lacks_exclusive = true;
    record->visits = number_at(entry, "region_count", 1);
    record->nanoseconds = 1000 * value_of(json_object_get(entry, "cycles")) / reader->megahertz;
    const char *fault = !(record->visits >= 1)        ? "region_count"
                        : !(record->nanoseconds >= 0) ? "cycles"
                                                      : NULL;
    for (size_t i = 0; i < file->event_count && !fault; i++) {
        const json_t *value = json_object_get(entry, file->events[i].name);
        record->readings[i].value = value_of(value);
        if (value && isnan(record->readings[i].value)) fault = file->events[i].name;
        if (file->events[i].is_level)
            record->readings[i].peak = number_at(value, "max", record->readings[i].value);
    }
    return !fault || damaged(file, "thread %lld, region \"%s\": no valid \"%s\"", thread->ordinal,
                             name, fault);
}

static bool read_thread(struct reader *reader, struct span contents) {
    struct parser *parser = reader->parser;
    struct span regions = {0};
    if (!find_members(parser, contents, (const char *const[]){"regions", NULL}, &regions))
        return false;
    if (!span_is_array(regions)) return damaged(parser->file, "a thread has no list of regions");
    if (reader->has_events) add_thread(parser->file, (long long)parser->file->thread_count);
    struct members members = members_of(regions);
    while (members_next(&members)) {
        document_clear(&parser->scratch);
        json_t *named = parse_briefly(parser, members.value), *entry;
        if (!named) return false;
        const char *name;
        json_object_foreach(named, name, entry) {
            if (!(reader->has_events ? read_record(reader, name, entry)
                                     : find_events(reader, entry)))
                return false;
        }
    }
    return ended_soundly(parser, &members);
}

static bool read_threads(struct reader *reader, struct span threads) {
    struct members members = members_of(threads);
    while (members_next(&members))
        if (!read_thread(reader, members.value)) return false;
    return ended_soundly(reader->parser, &members);
}

bool read_papi6(struct parser *parser, struct span threads, double megahertz) {
    if (!(megahertz >= 1)) return damaged(parser->file, "it has no valid \"cpu in mhz\"");
    struct reader reader = {parser, megahertz, json_object(), false};
    parser->file->lacks_nesting = true;
    reader.has_events = read_threads(&reader, threads);
    json_decref(reader.positions);
    return reader.has_events && read_threads(&reader, threads);
}
