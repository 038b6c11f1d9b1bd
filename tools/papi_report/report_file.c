#include "papi_report/report_file.h"

#include "papi_report/arrays.h"
#include "papi_report/papi6.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { NEWEST_FORMAT = 1 };

const char *const scope_names[SCOPES] = {"thread", "process", "node"};
const char *const combine_names[COMBINES] = {"last", "mean", "maximum", "minimum", "none"};

bool damaged(struct report_file *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(file->damage, sizeof file->damage, format, arguments);
    va_end(arguments);
    return false;
}

const char *text_at(const json_t *object, const char *key, const char *fallback) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : fallback;
}

/* Returns -1 if it is not known. */
static double id_at(const json_t *object, const char *key) {
    return json_is_null(json_object_get(object, key)) ? -1 : number_at(object, key, -1);
}

/* ---- What was measured, and where ---- */

static bool read_events(struct report_file *file, json_t *definitions) {
    if (json_object_size(definitions) > MOST_EVENTS)
        return damaged(file, "it has more than %d events", MOST_EVENTS);
    file->events = tool_allocate(json_object_size(definitions), sizeof *file->events);
    const char *name;
    json_t *definition;
    json_object_foreach(definitions, name, definition) {
        const char *type = text_at(definition, "type", "");
        const char *component = text_at(definition, "component", "");
        const char *scope = text_at(definition, "scope", scope_names[scope_in_papi(component)]);
        const char *combine = text_at(definition, "combine", combine_names[COMBINE_LAST]);
        const char *device = text_at(definition, "device", "");
        struct event event = {name, text_at(definition, "unit", ""),
                              number_at(definition, "scale", 1),
                              .is_level = strcmp(type, "instant") == 0,
                              .definition = text_at(definition, "definition", "")};
        /* A way to combine that a later version adds is taken as none. */
        while (event.is_level && event.combine < COMBINE_NONE &&
               strcmp(combine, combine_names[event.combine]) != 0)
            event.combine++;
        event.is_running_total =
            event.is_level && event.combine == COMBINE_LAST && !has_sensors(component);
        while (event.scope < SCOPES && strcmp(scope, scope_names[event.scope]) != 0) event.scope++;
        if ((!event.is_level && strcmp(type, "delta") != 0) || event.scope == SCOPES ||
            isnan(event.scale))
            return damaged(file, "event \"%s\" has no valid type, scope or scale", name);
        if (*device && event.scope == SCOPE_NODE) event.device = device;
        file->events[file->event_count++] = event;
    }
    return true;
}

static bool is_valid_metric(const json_t *metric, const json_t *definitions) {
    json_t *variables = json_object_get(metric, "variables"), *events;
    const char *variable;
    json_object_foreach(variables, variable, events) {
        if (json_array_size(events) == 0) return false;
        for (size_t i = 0; i < json_array_size(events); i++)
            if (!json_object_get(definitions, json_string_value(json_array_get(events, i))))
                return false;
    }
    return json_is_object(variables) && text_at(metric, "name", NULL) &&
           text_at(metric, "formula", NULL);
}

static bool read_origin(struct report_file *file, const json_t *origin, const json_t *definitions) {
    double pid = id_at(origin, "pid"), rank = id_at(origin, "rank");
    double ranks = id_at(origin, "ranks");
    if (!is_id(pid) || !is_id(rank) || !is_id(ranks))
        return damaged(file, "pid, rank or ranks is not a whole number");
    file->pid = (long long)pid;
    file->rank = (long long)rank;
    file->ranks = (long long)ranks;
    file->run = text_at(origin, "run", NULL);
    file->command = text_at(origin, "command", NULL);
    file->host = text_at(origin, "host", NULL);
    file->cut_short = text_at(origin, "cut_short", NULL);
    file->began = number_at(origin, "began", NAN);
    file->written = number_at(origin, "written", NAN);
    file->is_from_papi_stat = strcmp(text_at(origin, "source", ""), "papi_stat") == 0;
    file->problems = json_object_get(origin, "problems");
    file->metrics = json_object_get(origin, "metrics");
    for (size_t i = 0; i < json_array_size(file->metrics); i++)
        if (!is_valid_metric(json_array_get(file->metrics, i), definitions))
            return damaged(file, "metric %zu lacks its name, formula or events", i + 1);
    return true;
}

/* ---- Records ---- */

/* After PAPI_hl_read, a value is an object. */
static double value_of(const json_t *value) {
    return json_is_object(value) ? number_at(value, "region_value", NAN) : number_of(value);
}

/* These return the key that is at fault, or NULL. */
static const char *read_values(const struct report_file *file, struct reading *readings,
                               const json_t *values) {
    for (size_t i = 0; values && i < file->event_count; i++) {
        const json_t *value = json_object_get(values, file->events[i].name);
        if (!value || file->events[i].combine == COMBINE_MEAN) continue;
        readings[i].value = value_of(value) * file->events[i].scale;
        if (isnan(readings[i].value)) return file->events[i].name;
    }
    return NULL;
}

/* Of a record's details, or of an entry of a timeline. */
static const char *read_values_and_levels(const struct report_file *file, struct reading *readings,
                                          const json_t *entry) {
    const json_t *levels = json_object_get(entry, "levels");
    for (size_t i = 0; levels && i < file->event_count; i++) {
        const json_t *level = json_object_get(levels, file->events[i].name);
        if (!level || file->events[i].combine != COMBINE_MEAN) continue;
        readings[i].value = number_at(level, "mean", NAN) * file->events[i].scale;
        readings[i].peak = number_at(level, "peak", NAN) * file->events[i].scale;
    }
    return read_values(file, readings, json_object_get(entry, "values"));
}

static const char *read_entry(struct report_file *file, struct record *record,
                              const json_t *entry) {
    const char *name = text_at(entry, "name", NULL);
    double parent = number_at(entry, "parent_region_id", NAN);
    record->visits = number_at(entry, "region_count", 1);
    record->nanoseconds = value_of(json_object_get(entry, "real_time_nsec"));
    if (!name) return "name";
    if (!(record->visits >= 1)) return "region_count";
    if (!(record->nanoseconds >= 0)) return "real_time_nsec";
    if (!is_id(parent)) return "parent_region_id";
    record->name = document_copy(&file->document, name);
    record->parent_id = (long long)parent;
    return read_values(file, record->readings, entry);
}

static const char *read_details(struct report_file *file, struct record *record,
                                const json_t *details) {
    const json_t *shares = json_object_get(details, "shares");
    record->lacks_exclusive = number_at(details, "unfinished", 0) > 0;
    record->was_open = number_at(details, "open", 0) > 0;
    record->is_behind = json_array_size(json_object_get(details, "behind")) > 0;
    for (size_t i = 0; shares && i < file->event_count; i++) {
        record->readings[i].share = number_at(shares, file->events[i].name, 1);
        if (!(record->readings[i].share >= 0)) return file->events[i].name;
    }
    return read_values_and_levels(file, record->readings, details);
}

static int compare_ids(const void *one, const void *other) {
    return ORDER_OF(((const struct record *)one)->id, ((const struct record *)other)->id);
}

struct record *find_record(const struct thread *thread, long long id) {
    if (thread->count == 0) return NULL;
    return bsearch(&(struct record){.id = id}, thread->records, thread->count,
                   sizeof *thread->records, compare_ids);
}

static bool is_faulty(struct report_file *file, const struct thread *thread, long long id,
                      const char *key) {
    if (key) damaged(file, "thread %lld, region %lld: no valid \"%s\"", thread->ordinal, id, key);
    return key;
}

static bool read_records(struct parser *parser, struct thread *thread, struct span list,
                         bool are_details) {
    struct report_file *file = parser->file;
    struct members members = members_of(list);
    while (members_next(&members)) {
        long long id = id_in(members.key);
        if (id < 0)
            return damaged(file, "thread %lld: a region's id is no number", thread->ordinal);
        document_clear(&parser->scratch);
        const json_t *entry = parse_briefly(parser, members.value);
        struct record *record = are_details ? find_record(thread, id) : add_record(parser, thread);
        if (!entry || (!record && !are_details)) return false;
        if (!record) continue;
        record->id = id;
        if (is_faulty(file, thread, id,
                      (are_details ? read_details : read_entry)(file, record, entry)))
            return false;
    }
    return ended_soundly(parser, &members);
}

/* By id, not as they stand: a tool that sorts keys puts "10" before "2". */
static bool link_records(struct report_file *file, struct thread *thread) {
    if (thread->count > 0)
        qsort(thread->records, thread->count, sizeof *thread->records, compare_ids);
    for (size_t i = 0; i < thread->count; i++) {
        struct record *record = &thread->records[i];
        if (record->parent_id < record->id) record->parent = find_record(thread, record->parent_id);
        const char *fault = i > 0 && record->id == record[-1].id        ? "id"
                            : !record->parent && record->parent_id >= 0 ? "parent_region_id"
                                                                        : NULL;
        if (is_faulty(file, thread, record->id, fault)) return false;
    }
    return true;
}

static const char *read_visit(const struct report_file *file, const struct thread *thread,
                              struct visit *visit, const json_t *entry) {
    double region = number_at(entry, "region", NAN);
    visit->record = is_id(region) ? find_record(thread, (long long)region) : NULL;
    visit->start = number_at(entry, "start", NAN);
    visit->length = number_at(entry, "length", NAN);
    visit->count = number_at(entry, "count", 1);
    visit->nanoseconds = number_at(entry, "time", visit->length);
    visit->was_open = number_at(entry, "open", 0) > 0;
    if (!visit->record) return "region";
    if (isnan(visit->start)) return "start";
    if (!(visit->length >= 0)) return "length";
    if (!(visit->count >= 1)) return "count";
    if (!(visit->nanoseconds >= 0)) return "time";
    return read_values_and_levels(file, visit->readings, entry);
}

static bool read_timeline(struct parser *parser, struct thread *thread, struct span timeline) {
    struct span visits = {0};
    parser->file->has_timeline |= span_is_object(timeline);
    if (!parser->file->wants_visits) return true;
    if (!find_members(parser, timeline, (const char *const[]){"visits", NULL}, &visits))
        return false;
    if (!span_is_array(visits)) return true;
    struct members members = members_of(visits);
    while (members_next(&members)) {
        document_clear(&parser->scratch);
        const json_t *entry = parse_briefly(parser, members.value);
        struct visit visit = {.readings = entry ? new_readings(parser) : NULL};
        if (!visit.readings) return false;
        const char *fault = read_visit(parser->file, thread, &visit, entry);
        if (fault)
            return damaged(parser->file, "thread %lld, visit %zu: no valid \"%s\"", thread->ordinal,
                           thread->visit_count + 1, fault);
        thread->visits = with_room(thread->visits, thread->visit_count, sizeof *thread->visits);
        thread->visits[thread->visit_count++] = visit;
    }
    return ended_soundly(parser, &members);
}

static bool read_thread(struct parser *parser, struct thread *thread, struct span contents) {
    enum { REGIONS, DETAILS, TIMELINE, PARTS };
    static const char *const names[] = {"regions", "details", "timeline", NULL};
    struct span parts[PARTS] = {0};
    if (!find_members(parser, contents, names, parts)) return false;
    if (!span_is_object(parts[REGIONS]))
        return damaged(parser->file, "thread %lld has no regions", thread->ordinal);
    return read_records(parser, thread, parts[REGIONS], false) &&
           link_records(parser->file, thread) &&
           (!span_is_object(parts[DETAILS]) ||
            read_records(parser, thread, parts[DETAILS], true)) &&
           read_timeline(parser, thread, parts[TIMELINE]);
}

static int compare_ordinals(const void *one, const void *other) {
    return ORDER_OF(((const struct thread *)one)->ordinal, ((const struct thread *)other)->ordinal);
}

static bool read_threads(struct parser *parser, struct span threads) {
    struct report_file *file = parser->file;
    struct members members = members_of(threads);
    while (members_next(&members)) {
        long long ordinal = id_in(members.key);
        if (ordinal < 0) return damaged(file, "a thread's ordinal is no number");
        if (!read_thread(parser, add_thread(file, ordinal), members.value)) return false;
    }
    if (file->thread_count > 0)
        qsort(file->threads, file->thread_count, sizeof *file->threads, compare_ordinals);
    for (size_t i = 1; i < file->thread_count; i++)
        if (file->threads[i].ordinal == file->threads[i - 1].ordinal)
            return damaged(file, "it has thread %lld twice", file->threads[i].ordinal);
    return ended_soundly(parser, &members);
}

static bool read_report(struct parser *parser, struct span text) {
    enum { ORIGIN, DEFINITIONS, CPU, MEGAHERTZ, THREADS, PARTS };
    static const char *const names[] = {"papillon",   "event_definitions", "cpu_info",
                                        "cpu in mhz", "threads",           NULL};
    struct report_file *file = parser->file;
    struct span spans[PARTS] = {0};
    json_t *parts[THREADS] = {0};
    if (text.begin == text.end) return damaged(file, "it is empty");
    if (!span_is_object(text) && !span_is_array(text) && !parse_briefly(parser, text)) return false;
    if (!find_members(parser, text, names, spans)) return false;
    for (size_t i = 0; i < THREADS; i++)
        if (spans[i].begin && !(parts[i] = parse_to_keep(parser, spans[i]))) return false;

    double format = parts[ORIGIN] ? number_at(parts[ORIGIN], "format", NAN) : NEWEST_FORMAT;
    if (format > NEWEST_FORMAT)
        return damaged(file, "its format %g needs a newer papi_report", format);
    if (!(format >= 1)) return damaged(file, "it has no valid \"format\"");
    if (!parts[ORIGIN] && span_is_array(spans[THREADS]))
        return read_origin(file, NULL, NULL) &&
               read_papi6(parser, spans[THREADS], number_of(parts[MEGAHERTZ]));
    if (!json_is_object(parts[DEFINITIONS]) || !span_is_object(spans[THREADS]))
        return damaged(file, "it is not a report of Papillon or PAPI, which has \"threads\" and, "
                             "since PAPI 7, \"event_definitions\"");
    file->cpu = json_string_value(parts[CPU]);
    return read_events(file, parts[DEFINITIONS]) &&
           read_origin(file, parts[ORIGIN], parts[DEFINITIONS]) &&
           read_threads(parser, spans[THREADS]);
}

bool report_file_parse(struct report_file *file, const char *bytes, size_t size) {
    static const char byte_order_mark[3] = {'\xef', '\xbb', '\xbf'};
    size_t skip = sizeof byte_order_mark;
    if (size < skip || memcmp(bytes, byte_order_mark, skip) != 0) skip = 0;
    struct parser parser = {.file = file, .bytes = bytes};
    bool is_sound = read_report(&parser, span_trimmed((struct span){bytes + skip, bytes + size}));
    document_free(&parser.scratch);
    return is_sound;
}

size_t repeats_in(const struct report_file *file) {
    if (!file->is_from_papi_stat || file->thread_count == 0) return 1;
    for (const struct thread *thread = file->threads; thread < file->threads + file->thread_count;
         thread++) {
        if (thread->count != file->threads->count || thread->count == 0) return 1;
        for (size_t i = 0; i < thread->count; i++)
            if (thread->records[i].parent) return 1;
    }
    return file->threads->count;
}

void report_file_free(struct report_file *file) {
    for (size_t i = 0; i < file->thread_count; i++) {
        free(file->threads[i].records);
        free(file->threads[i].visits);
    }
    free(file->threads);
    free(file->events);
    document_free(&file->document);
}
