/* One process's report, ours or PAPI's: see docs/report-format.md. It is checked whole before any
 * of it is merged, so that a damaged file adds nothing. */
#ifndef TOOLS_PAPI_REPORT_REPORT_FILE_H
#define TOOLS_PAPI_REPORT_REPORT_FILE_H

#include "papi_report/document.h"

#include <stdbool.h>

enum scope { SCOPE_THREAD, SCOPE_PROCESS, SCOPE_NODE, SCOPES };
extern const char *const scope_names[SCOPES];

struct event {
    const char *name, *unit;
    double scale;
    enum scope scope;
    bool is_level;
    const char *definition; /* "" if it is native, or the file does not say */
};

struct reading {
    double value; /* times the event's scale, or NAN */
    double share; /* of the time that it counted */
};

struct record {
    const char *name;
    long long id;
    const struct record *parent; /* an earlier one, or NULL */
    double visits, nanoseconds;
    bool has_unfinished_visits;
    struct reading *readings; /* one for each event */
};

struct thread {
    struct record *records;
    struct reading *readings;
    size_t count;
};

/* Its texts belong to `document`. PAPI's files have only `cpu` of the first line. */
struct report_file {
    const char *run, *command, *host, *cpu;
    long long pid, rank, ranks; /* -1 if unknown */
    json_t *metrics, *problems; /* arrays, checked, or NULL */
    struct event *events;
    struct thread *threads;
    size_t event_count, thread_count;
    struct document document;
    char damage[256];
};

/* Returns false with the reason in `damage`. Either way the file must be freed. Thread-safe. */
bool report_file_parse(struct report_file *file, const char *bytes, size_t size);
void report_file_free(struct report_file *file);

/* Sets `damage` and returns false. */
bool damaged(struct report_file *file, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The text under `key`, or `fallback` if there is none. */
const char *text_at(const json_t *object, const char *key, const char *fallback);

#endif
