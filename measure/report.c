#include "measure/report.h"

#include "common/rounding.h"
#include "measure/problems.h"
#include "measure/report_timeline.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { FORMAT = 1 };

void report_describe_cpu(struct report *report) {
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    if (!hardware) return;
    snprintf(report->cpu, sizeof report->cpu, "%s", hardware->model_string);
    report->highest_mhz = hardware->cpu_max_mhz;
    report->lowest_mhz = hardware->cpu_min_mhz;
}

static char *integer_text(long long number, char text[NUMBER_SIZE]) {
    snprintf(text, NUMBER_SIZE, "%lld", number);
    return text;
}

char *value_text(const struct planned_event *event, struct estimate value, char text[NUMBER_SIZE]) {
    if (event->data_type == PAPI_DATATYPE_FP64) return number_text(value.real, text);
    snprintf(text, NUMBER_SIZE, value.real < 0 ? "%lld" : "%llu", value.bits);
    return text;
}

const char *scope_name(int scope) {
    return scope == PAPILLON_SCOPE_THREAD    ? "thread"
           : scope == PAPILLON_SCOPE_PROCESS ? "process"
                                             : "node";
}

/* PAPI's format has its numbers in strings. */
static void write_quoted(struct json *json, const char *key, long long number) {
    char text[NUMBER_SIZE];
    json_text(json, key, integer_text(number, text));
}

/* ---- What was measured, and where ---- */

static void write_metric(struct json *json, const struct plan *plan,
                         const struct planned_metric *metric) {
    json_open(json, NULL, '{');
    json_text(json, "name", metric->name);
    json_text(json, "group", metric->group);
    json_text(json, "unit", metric->unit);
    json_text(json, "formula", metric->formula);
    if (metric->parent) {
        json_open(json, "topdown", '{');
        json_text(json, "parent", metric->parent);
        json_text(json, "threshold", metric->threshold);
        json_text(json, "pmu", metric->pmu);
        json_close(json, '}');
    }
    json_open(json, "variables", '{');
    for (size_t i = 0; i < metric->term_count;) {
        const char *variable = metric->terms[i].variable;
        json_open(json, variable, '[');
        for (; i < metric->term_count && strcmp(metric->terms[i].variable, variable) == 0; i++)
            json_text(json, NULL, plan->events[metric->terms[i].position]->key);
        json_close(json, ']');
    }
    json_close(json, '}');
    json_close(json, '}');
}

static void write_problem(const struct problem *problem, void *json) {
    json_open(json, NULL, '{');
    json_text(json, "message", problem->message);
    json_number(json, "count", (double)problem->count);
    json_close(json, '}');
}

static void write_time(struct json *json, const char *key, struct timespec time) {
    char text[NUMBER_SIZE];
    if (time.tv_sec == 0) clock_gettime(CLOCK_REALTIME, &time);
    snprintf(text, sizeof text, "%lld.%06ld", (long long)time.tv_sec, time.tv_nsec / 1000);
    json_literal(json, key, text);
}

static void write_origin(struct json *json, const struct report *report) {
    const struct run *run = &report->run;
    json_open(json, "papillon", '{');
    json_number(json, "format", FORMAT);
    /* These four come first, since folder_files.c reads only a file's beginning. */
    json_text(json, "run", run->id);
    json_text(json, "host", run->host);
    json_number(json, "pid", getpid());
    if (report->cut_short) json_text(json, "cut_short", report->cut_short);
    write_time(json, "began", run->began);
    write_time(json, "written", report->written);
    json_text(json, "version", papillon_version());
    json_text(json, "source", report->source);
    json_text(json, "command", report->command);
    json_number(json, "rank", run->rank < 0 ? NAN : (double)run->rank);
    json_number(json, "ranks", run->ranks < 0 ? NAN : (double)run->ranks);
    json_open(json, "metrics", '[');
    for (const struct planned_metric *metric = report->plan->metrics; metric; metric = metric->next)
        write_metric(json, report->plan, metric);
    json_close(json, ']');
    json_open(json, "problems", '[');
    problems_visit(write_problem, json);
    json_close(json, ']');
    json_close(json, '}');

    char version[NUMBER_SIZE];
    snprintf(version, sizeof version, "%d.%d.%d.%d", PAPI_VERSION_MAJOR(PAPI_VERSION),
             PAPI_VERSION_MINOR(PAPI_VERSION), PAPI_VERSION_REVISION(PAPI_VERSION),
             PAPI_VERSION_INCREMENT(PAPI_VERSION));
    json_text(json, "papi_version", version);
    json_text(json, "cpu_info", report->cpu);
    write_quoted(json, "max_cpu_rate_mhz", report->highest_mhz);
    write_quoted(json, "min_cpu_rate_mhz", report->lowest_mhz);
}

static const char *data_type_name(const struct planned_event *event) {
    if (event->data_type == PAPI_DATATYPE_FP64) return "double";
    bool may_fall = event->is_level && !event->is_instant;
    return event->data_type == PAPI_DATATYPE_INT64 || may_fall ? "int64" : "uint64";
}

static void write_definitions(struct json *json, const struct plan *plan) {
    static const char *const combinations[] = {[COMBINE_MEAN] = "mean",
                                               [COMBINE_MAXIMUM] = "maximum",
                                               [COMBINE_MINIMUM] = "minimum",
                                               [COMBINE_NONE] = "none"};
    json_open(json, "event_definitions", '{');
    for (size_t i = 0; i < plan->count; i++) {
        const struct planned_event *event = plan->events[i];
        json_open(json, event->key, '{');
        json_text(json, "component", event->component_name);
        json_text(json, "type", event->is_instant ? "instant" : "delta");
        if (combinations[event->combine]) json_text(json, "combine", combinations[event->combine]);
        json_text(json, "data_type", data_type_name(event));
        json_text(json, "scope", scope_name(event->scope));
        if (*event->device) json_text(json, "device", event->device);
        json_number(json, "scale", event->scale);
        json_text(json, "unit", event->unit);
        if (*event->definition) json_text(json, "definition", event->definition);
        json_close(json, '}');
    }
    json_close(json, '}');
}

/* ---- Records ---- */

struct writer {
    struct json *json;
    const struct report *report;
    const struct record *record;
    char id[NUMBER_SIZE];
    int depth; /* of the record's entry, before it is opened */
};

/* The two times, and then the events from 0 on. */
enum { COLUMN_CYCLES = -2, COLUMN_NANOSECONDS = -1 };

/* Returns NULL if there is no value. */
static char *column_text(const struct report *report, int column, const long long *growth,
                         char text[NUMBER_SIZE]) {
    if (column < 0) {
        double length = column == COLUMN_CYCLES ? report->tick.cycles : report->tick.nanoseconds;
        return integer_text(nearest_integer((double)growth[AT_TICKS] * length), text);
    }
    struct estimate value = reading_estimate(report->plan, growth, (size_t)column);
    return isfinite(value.real) ? value_text(report->plan->events[column], value, text) : NULL;
}

/* Opens the record's entry, and an object in it, unless that has been done. */
static void enter(const struct writer *writer, const char *section) {
    if (writer->json->depth == writer->depth) json_open(writer->json, writer->id, '{');
    if (section && writer->json->depth == writer->depth + 1) json_open(writer->json, section, '{');
}

static void leave(const struct writer *writer, int levels_left) {
    while (writer->json->depth > writer->depth + levels_left) json_close(writer->json, '}');
}

static void write_column(const struct writer *writer, const char *section, const char *key,
                         int column) {
    char text[NUMBER_SIZE], label[NUMBER_SIZE];
    if (!column_text(writer->report, column, writer->record->total, text)) return;
    enter(writer, section);
    const struct readout *readout = writer->record->readouts;
    if (!readout || readout->count == 0) {
        json_text(writer->json, key, text);
        return;
    }
    json_open(writer->json, key, '{');
    json_text(writer->json, "region_value", text);
    for (size_t number = 1; readout && readout->count > 0; readout = readout->next, number++) {
        snprintf(label, sizeof label, "read_%zu", number);
        if (column_text(writer->report, column, readout->total, text))
            json_text(writer->json, label, text);
    }
    json_close(writer->json, '}');
}

/* PAPI's script takes every value for an integer, and any key with "name" in it for the name. */
static bool fits_record(const struct planned_event *event) {
    return event->data_type != PAPI_DATATYPE_FP64 && !strstr(event->key, "name");
}

static void write_record(const struct writer *writer) {
    const struct record *record = writer->record;
    const struct plan *plan = writer->report->plan;
    enter(writer, NULL);
    json_text(writer->json, "name", record->name);
    write_quoted(writer->json, "parent_region_id", record->parent ? record->parent->id : -1);
    write_quoted(writer->json, "region_count", record->count + record->is_open);
    write_column(writer, NULL, "cycles", COLUMN_CYCLES);
    write_column(writer, NULL, "real_time_nsec", COLUMN_NANOSECONDS);
    for (size_t i = 0; i < plan->count; i++)
        if (fits_record(plan->events[i])) write_column(writer, NULL, plan->events[i]->key, (int)i);
}

static void write_detail(const struct writer *writer, const char *section, const char *key,
                         double number) {
    enter(writer, section);
    json_number(writer->json, key, number);
}

typedef bool event_test(const struct writer *writer, size_t position);

static bool is_starved(const struct writer *writer, size_t position) {
    return reading_estimate(writer->report->plan, writer->record->total, position).is_starved;
}

static bool is_behind(const struct writer *writer, size_t position) {
    return writer->record->is_open && writer->report->plan->events[position]->may_block &&
           !writer->report->has_read_all;
}

static void write_names(const struct writer *writer, const char *key, event_test *is_named) {
    const struct plan *plan = writer->report->plan;
    bool has_any = false;
    for (size_t i = 0; i < plan->count; i++) {
        if (!is_named(writer, i)) continue;
        enter(writer, NULL);
        if (!has_any) json_open(writer->json, key, '[');
        has_any = true;
        json_text(writer->json, NULL, plan->events[i]->key);
    }
    if (has_any) json_close(writer->json, ']');
}

static void write_details(const struct writer *writer) {
    const struct record *record = writer->record;
    const struct plan *plan = writer->report->plan;
    for (size_t i = 0; i < plan->count; i++)
        if (!fits_record(plan->events[i]))
            write_column(writer, "values", plan->events[i]->key, (int)i);
    leave(writer, 1);
    for (size_t i = 0; i < plan->count; i++) {
        double share = reading_estimate(plan, record->total, i).share;
        if (share < 1) write_detail(writer, "shares", plan->events[i]->key, share);
    }
    leave(writer, 1);
    if (report_has_levels(plan, record->total)) {
        enter(writer, NULL);
        report_write_levels(writer->json, plan, record->total);
    }
    double values[MOST_EVENTS];
    double seconds = (double)record->total[AT_TICKS] * writer->report->tick.nanoseconds / 1e9;
    reading_scale(plan, record->total, values);
    for (size_t i = 0; i < plan->count; i++)
        if (is_behind(writer, i)) values[i] = NAN;
    for (const struct planned_metric *metric = plan->metrics; metric; metric = metric->next) {
        double value = papillon_metric_evaluate(metric->compiled, values, seconds);
        if (isfinite(value)) write_detail(writer, "metrics", metric->name, value);
    }
    leave(writer, 1);
    if (record->unfinished > 0)
        write_detail(writer, NULL, "unfinished", (double)record->unfinished);
    if (record->is_open) write_detail(writer, NULL, "open", 1);
    write_names(writer, "behind", is_behind);
    write_names(writer, "starved", is_starved);
}

static void write_each(struct json *json, const struct report *report, const char *key,
                       const struct record *record, void (*write)(const struct writer *)) {
    json_open(json, key, '{');
    struct writer writer = {.json = json, .report = report, .depth = json->depth};
    for (; record; record = record->next) {
        if (!record->is_written) continue;
        writer.record = record;
        integer_text(record->id, writer.id);
        write(&writer);
        leave(&writer, 0);
    }
    json_close(json, '}');
}

/* A record that is left out passes its parent's id on to its children. */
static void number_records(struct record *record) {
    for (long long next = 0; record; record = record->next) {
        record->is_written = record_is_shown(record);
        record->id = record->is_written ? next++ : record->parent ? record->parent->id : -1;
    }
}

static void write_thread(struct json *json, const struct report *report, long long ordinal,
                         const struct thread_records *thread) {
    char text[NUMBER_SIZE];
    number_records(thread->first);
    json_open(json, integer_text(ordinal, text), '{');
    write_each(json, report, "regions", thread->first, write_record);
    write_each(json, report, "details", thread->first, write_details);
    if (thread->timeline) report_write_timeline(json, report, thread);
    json_close(json, '}');
}

static void write_all(struct json *json, const struct report *report) {
    json->flat_depth = 3;
    json_open(json, NULL, '{');
    write_origin(json, report);
    json->flat_depth = 2;
    write_definitions(json, report->plan);
    json->flat_depth = 4;
    json_open(json, "threads", '{');
    size_t count = 0;
    for (const struct thread_records *thread = report->threads; thread; thread = thread->next) {
        write_thread(json, report, (long long)count, thread);
        if (++count == report->thread_count) break;
    }
    json_close(json, '}');
    json->flat_depth = 3;
    if (report->write_more) report->write_more(json);
    json_close(json, '}');
}

void report_write(const struct report *report, FILE *stream) {
    write_all(&(struct json){.stream = stream}, report);
}

int report_write_to(const struct report *report, int descriptor) {
    static char buffer[1 << 16]; /* a handler's stack may be small */
    struct json json = {.descriptor = descriptor, .buffer = buffer, .size = sizeof buffer};
    write_all(&json, report);
    return json.error;
}
