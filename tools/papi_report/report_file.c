#include "papi_report/report_file.h"

#include "common/command/tool.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { NEWEST_FORMAT = 1, MOST_EVENTS = 4096, MOST_READINGS = 100000000 };
static const double LARGEST_NUMBER = 1e100; /* so that no sum or product overflows */
static const double LARGEST_ID = 1e15;

const char *const scope_names[SCOPES] = {"thread", "process", "node"};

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

/* These return NAN for what is not a number. */
static double number_in(const char *text) {
    char *end;
    double number = strtod(text, &end);
    return end > text && !*end && fabs(number) < LARGEST_NUMBER ? number : NAN;
}

static double number_of(const json_t *value) {
    if (json_is_object(value)) value = json_object_get(value, "region_value");
    if (json_is_string(value)) return number_in(json_string_value(value));
    double number = json_number_value(value);
    return json_is_number(value) && fabs(number) < LARGEST_NUMBER ? number : NAN;
}

static double number_at(const json_t *object, const char *key, double fallback) {
    const json_t *value = json_object_get(object, key);
    return value ? number_of(value) : fallback;
}

/* Returns -1 if it is not known. */
static double id_at(const json_t *object, const char *key) {
    return json_is_null(json_object_get(object, key)) ? -1 : number_at(object, key, -1);
}

static bool is_id(double number) {
    return number >= -1 && number < LARGEST_ID && number == floor(number);
}

/* ---- What was measured, and where ---- */

/* PAPI's files give no scope, but its components are known. */
static const char *scope_in_papi(const char *component) {
    static const char *const node_wide[] = {
        "perf_event_uncore", "rapl",        "powercap",      "powercap_ppc", "libmsr",   "coretemp",
        "lmsensors",         "sensors_ppc", "net",           "infiniband",   "lustre",   "mx",
        "stealtime",         "micpower",    "host_micpower", "nvml",         "rocm_smi", "pcp"};
    for (size_t i = 0; i < COUNT_OF(node_wide); i++)
        if (strcmp(component, node_wide[i]) == 0) return "node";
    return strcmp(component, "io") == 0 ? "process" : "thread";
}

static bool read_events(struct report_file *file, json_t *definitions) {
    if (json_object_size(definitions) > MOST_EVENTS)
        return damaged(file, "it has more than %d events", MOST_EVENTS);
    file->events = tool_allocate(json_object_size(definitions), sizeof *file->events);
    const char *name;
    json_t *definition;
    json_object_foreach(definitions, name, definition) {
        const char *type = text_at(definition, "type", "");
        const char *scope =
            text_at(definition, "scope", scope_in_papi(text_at(definition, "component", "")));
        struct event event = {name, text_at(definition, "unit", ""),
                              number_at(definition, "scale", 1),
                              .is_level = strcmp(type, "instant") == 0,
                              .definition = text_at(definition, "definition", "")};
        while (event.scope < SCOPES && strcmp(scope, scope_names[event.scope]) != 0) event.scope++;
        if ((!event.is_level && strcmp(type, "delta") != 0) || event.scope == SCOPES ||
            isnan(event.scale))
            return damaged(file, "event \"%s\" has no valid type, scope or scale", name);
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
    file->problems = json_object_get(origin, "problems");
    file->metrics = json_object_get(origin, "metrics");
    for (size_t i = 0; i < json_array_size(file->metrics); i++)
        if (!is_valid_metric(json_array_get(file->metrics, i), definitions))
            return damaged(file, "metric %zu lacks its name, formula or events", i + 1);
    return true;
}

/* ---- Records ---- */

/* Returns the key that is at fault, or NULL. */
static const char *read_values(const struct report_file *file, struct record *record,
                               const json_t *entry, const json_t *details) {
    record->name = text_at(entry, "name", NULL);
    record->visits = number_at(entry, "region_count", 1);
    record->nanoseconds = number_at(entry, "real_time_nsec", NAN);
    record->has_unfinished_visits = number_at(details, "unfinished", 0) > 0;
    if (!record->name) return "name";
    if (!(record->visits >= 1)) return "region_count";
    if (!(record->nanoseconds >= 0)) return "real_time_nsec";

    const json_t *more = json_object_get(details, "values");
    const json_t *shares = json_object_get(details, "shares");
    for (size_t i = 0; i < file->event_count; i++) {
        const struct event *event = &file->events[i];
        const json_t *value = json_object_get(more, event->name);
        if (!value) value = json_object_get(entry, event->name);
        struct reading reading = {number_of(value) * event->scale,
                                  number_at(shares, event->name, 1)};
        if ((value && isnan(reading.value)) || !(reading.share >= 0)) return event->name;
        record->readings[i] = reading;
    }
    return NULL;
}

static int compare_ids(const void *one, const void *other) {
    long long a = ((const struct record *)one)->id, b = ((const struct record *)other)->id;
    return (a > b) - (a < b);
}

static bool read_thread(struct report_file *file, struct thread *thread, const char *ordinal,
                        const json_t *contents) {
    json_t *regions = json_object_get(contents, "regions"), *entry;
    const json_t *details = json_object_get(contents, "details");
    if (!json_is_object(regions)) return damaged(file, "thread %s has no regions", ordinal);
    thread->records = tool_allocate(json_object_size(regions), sizeof *thread->records);
    thread->readings =
        tool_allocate(json_object_size(regions) * file->event_count, sizeof *thread->readings);

    /* By id, not as they stand: a tool that sorts keys puts "10" before "2". */
    const char *key;
    json_object_foreach(regions, key, entry) {
        double id = number_in(key);
        if (!is_id(id) || id < 0)
            return damaged(file, "thread %s: \"%s\" is not a region's id", ordinal, key);
        thread->records[thread->count++] = (struct record){.name = key, .id = (long long)id};
    }
    qsort(thread->records, thread->count, sizeof *thread->records, compare_ids);

    for (size_t i = 0; i < thread->count; i++) {
        struct record *record = &thread->records[i];
        key = record->name;
        entry = json_object_get(regions, key);
        record->readings = thread->readings + i * file->event_count;
        const char *fault = read_values(file, record, entry, json_object_get(details, key));
        double parent = number_at(entry, "parent_region_id", NAN);
        if (is_id(parent))
            record->parent = bsearch(&(struct record){.id = (long long)parent}, thread->records, i,
                                     sizeof *record, compare_ids);
        if (!fault && !record->parent && parent != -1) fault = "parent_region_id";
        if (fault)
            return damaged(file, "thread %s, region %s: no valid \"%s\"", ordinal, key, fault);
    }
    return true;
}

static bool read_threads(struct report_file *file, json_t *threads) {
    file->threads = tool_allocate(json_object_size(threads), sizeof *file->threads);
    size_t readings = 0;
    const char *ordinal;
    json_t *contents;
    json_object_foreach(threads, ordinal, contents) {
        readings += json_object_size(json_object_get(contents, "regions")) * file->event_count;
        if (readings > MOST_READINGS)
            return damaged(file, "it has more than %d values", MOST_READINGS);
        if (!read_thread(file, &file->threads[file->thread_count++], ordinal, contents))
            return false;
    }
    return true;
}

bool report_file_parse(struct report_file *file, const char *bytes, size_t size) {
    static const char byte_order_mark[3] = {'\xef', '\xbb', '\xbf'};
    size_t skip = sizeof byte_order_mark;
    if (size < skip || memcmp(bytes, byte_order_mark, skip) != 0) skip = 0;
    if (size == skip) return damaged(file, "it is empty");
    json_error_t error;
    document_parse(&file->document, bytes + skip, size - skip, &error);
    const json_t *root = file->document.root;
    if (!root) return damaged(file, "it is not JSON in UTF-8: line %d: %s", error.line, error.text);

    const json_t *origin = json_object_get(root, "papillon");
    json_t *definitions = json_object_get(root, "event_definitions");
    json_t *threads = json_object_get(root, "threads");
    double format = origin ? number_at(origin, "format", NAN) : NEWEST_FORMAT;
    if (format > NEWEST_FORMAT)
        return damaged(file, "its format %g needs a newer papi_report", format);
    if (!(format >= 1)) return damaged(file, "it has no valid \"format\"");
    if (!json_is_object(definitions) || !json_is_object(threads))
        return damaged(file, "it is not a report of Papillon or PAPI 7, which has the objects "
                             "\"event_definitions\" and \"threads\"");
    file->cpu = text_at(root, "cpu_info", NULL);
    return read_events(file, definitions) && read_origin(file, origin, definitions) &&
           read_threads(file, threads);
}

void report_file_free(struct report_file *file) {
    for (size_t i = 0; i < file->thread_count; i++) {
        free(file->threads[i].records);
        free(file->threads[i].readings);
    }
    free(file->threads);
    free(file->events);
    document_free(&file->document);
}
