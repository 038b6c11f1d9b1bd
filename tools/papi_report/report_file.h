/* One process's report, ours or PAPI's: see docs/report-format.md. It is checked whole before any
 * of it is merged, so that a damaged file adds nothing. */
#ifndef TOOLS_PAPI_REPORT_REPORT_FILE_H
#define TOOLS_PAPI_REPORT_REPORT_FILE_H

#include "papi_report/document.h"

#include <stdbool.h>

enum scope { SCOPE_THREAD, SCOPE_PROCESS, SCOPE_NODE, SCOPES };
extern const char *const scope_names[SCOPES];

/* How two values of a level make one. */
enum combine {
    COMBINE_LAST,
    COMBINE_MEAN,
    COMBINE_MAXIMUM,
    COMBINE_MINIMUM,
    COMBINE_NONE,
    COMBINES
};
extern const char *const combine_names[COMBINES];

struct event {
    const char *name, *unit;
    double scale;
    enum scope scope;
    enum combine combine;
    bool is_level;
    bool is_running_total;  /* a counter marked `=instant`, which no metric of a group may take */
    const char *device;     /* or NULL */
    const char *definition; /* "" if it is native, or the file does not say */
};

struct reading {
    double value; /* times the event's scale, or NAN */
    double peak;  /* of a level whose `value` is its mean; or NAN */
    double share; /* of the time that it counted */
};

struct record {
    const char *name;
    long long id, parent_id;
    const struct record *parent; /* an earlier one, or NULL */
    double visits, nanoseconds;
    bool lacks_exclusive; /* as when an unfinished visit is left out, and its inner regions are not
                           */
    bool was_open, is_behind; /* the second: some values reach only to their last read */
    struct reading *readings; /* one for each event */
};

/* An entry of a timeline: one visit, or several close ones of a region. */
struct visit {
    const struct record *record;
    double start, length; /* in nanoseconds, from when the process began */
    double count, nanoseconds;
    bool was_open;
    struct reading *readings;
};

struct thread {
    long long ordinal;
    struct record *records; /* by id */
    struct visit *visits;
    size_t count, visit_count;
};

/* Its texts belong to `document`. PAPI's files have only `cpu` of the first line. */
struct report_file {
    const char *run, *command, *host, *cpu;
    const char *cut_short;      /* a signal's name, "checkpoint" or NULL */
    double began, written;      /* seconds since 1970, or NAN */
    long long pid, rank, ranks; /* -1 if unknown */
    json_t *metrics, *problems; /* arrays, checked, or NULL */
    bool is_from_papi_stat;     /* then each record is one of its repeats */
    bool lacks_nesting;         /* as PAPI 6's files do */
    bool wants_visits;          /* set by the caller; or else timelines are passed over */
    bool has_timeline;
    struct event *events;
    struct thread *threads;
    size_t event_count, thread_count;
    struct document document;
    char damage[256];
};

/* Returns false with the reason in `damage`. Either way the file must be freed. Thread-safe. */
bool report_file_parse(struct report_file *file, const char *bytes, size_t size);
void report_file_free(struct report_file *file);

/* Of papi_stat's command. Any other file is of one run. */
size_t repeats_in(const struct report_file *file);

/* Returns NULL if the thread has none of that id. */
struct record *find_record(const struct thread *thread, long long id);

/* Sets `damage` and returns false. */
bool damaged(struct report_file *file, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The text under `key`, or `fallback` if there is none. */
const char *text_at(const json_t *object, const char *key, const char *fallback);

#endif
