#include "papi_report/parser.h"

#include "common/ascii.h"
#include "papi_report/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_READINGS = 100000000, LONGEST_ID = 15 };
static const double LARGEST_NUMBER = 1e100; /* so that no sum or product overflows */
static const double LARGEST_ID = 1e15;

static bool is_not_json(struct parser *parser, const char *at, int further_lines, const char *why) {
    long long line = 1 + further_lines;
    for (const char *byte = parser->bytes; byte < at; byte++) line += *byte == '\n';
    return damaged(parser->file, "it is not JSON in UTF-8: line %lld: %s", line, why);
}

static json_t *parse_into(struct parser *parser, struct document *document, struct span text) {
    json_error_t error;
    json_t *value = document_parse(document, text, &error);
    if (!value) is_not_json(parser, text.begin, error.line - 1, error.text);
    return value;
}

json_t *parse_to_keep(struct parser *parser, struct span text) {
    return parse_into(parser, &parser->file->document, text);
}

json_t *parse_briefly(struct parser *parser, struct span text) {
    return parse_into(parser, &parser->scratch, text);
}

bool ended_soundly(struct parser *parser, const struct members *members) {
    return !members->fault ||
           is_not_json(parser, members->fault, 0,
                       members->fault == members->rest.end
                           ? "it ends too early, or a quote or bracket has no match"
                           : "a key, value or comma is out of place");
}

bool find_members(struct parser *parser, struct span object, const char *const *names,
                  struct span *values) {
    if (!span_is_object(object)) return true;
    struct members members = members_of(object);
    while (members_next(&members)) {
        for (size_t i = 0; names[i]; i++) {
            if (!key_is(&members, names[i])) continue;
            if (values[i].begin) return is_not_json(parser, members.key.begin, 0, "a key repeats");
            values[i] = members.value;
        }
    }
    return ended_soundly(parser, &members);
}

struct thread *add_thread(struct report_file *file, long long ordinal) {
    file->threads = with_room(file->threads, file->thread_count, sizeof *file->threads);
    file->threads[file->thread_count] = (struct thread){.ordinal = ordinal};
    return &file->threads[file->thread_count++];
}

struct reading *new_readings(struct parser *parser) {
    struct report_file *file = parser->file;
    if ((parser->reading_count += file->event_count) > MOST_READINGS) {
        damaged(file, "it has more than %d values", MOST_READINGS);
        return NULL;
    }
    struct reading *readings =
        document_allocate(&file->document, file->event_count * sizeof *readings);
    for (size_t i = 0; i < file->event_count; i++) readings[i] = (struct reading){NAN, NAN, 1};
    return readings;
}

struct record *add_record(struct parser *parser, struct thread *thread) {
    struct reading *readings = new_readings(parser);
    if (!readings) return NULL;
    thread->records = with_room(thread->records, thread->count, sizeof *thread->records);
    thread->records[thread->count] = (struct record){.readings = readings};
    return &thread->records[thread->count++];
}

double number_of(const json_t *value) {
    const char *text = json_string_value(value);
    char *end = NULL;
    double number = text ? strtod(text, &end) : json_number_value(value);
    bool is_number = text ? end > text && !*end : json_is_number(value);
    return is_number && fabs(number) < LARGEST_NUMBER ? number : NAN;
}

double number_at(const json_t *object, const char *key, double fallback) {
    const json_t *value = json_object_get(object, key);
    return value ? number_of(value) : fallback;
}

long long id_in(struct span key) {
    if (key.end - key.begin < 3 || key.end - key.begin > LONGEST_ID + 2) return -1;
    for (const char *at = key.begin + 1; at < key.end - 1; at++)
        if (!ascii_is_digit(*at)) return -1;
    return strtoll(key.begin + 1, NULL, 10);
}

bool is_id(double number) { return number >= -1 && number < LARGEST_ID && number == floor(number); }

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(name, *names) != 0) names++;
    return *names;
}

bool has_sensors(const char *component) {
    static const char *const names[] = {"coretemp",      "lmsensors", "sensors_ppc", "micpower",
                                        "host_micpower", "nvml",      "rocm_smi",    NULL};
    return is_among(component, names);
}

enum scope scope_in_papi(const char *component) {
    static const char *const counting_nodes[] = {
        "perf_event_uncore", "rapl",   "powercap", "powercap_ppc", "libmsr", "net",
        "infiniband",        "lustre", "mx",       "stealtime",    "pcp",    NULL};
    if (has_sensors(component) || is_among(component, counting_nodes)) return SCOPE_NODE;
    return strcmp(component, "io") == 0 ? SCOPE_PROCESS : SCOPE_THREAD;
}
