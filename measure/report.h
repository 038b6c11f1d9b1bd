/* One process's results in the format of docs/report-format.md. */
#ifndef MEASURE_REPORT_H
#define MEASURE_REPORT_H

#include "common/json/json.h"
#include "measure/reading.h"
#include "measure/run.h"
#include "measure/ticks.h"
#include "measure/timeline.h"

#include <stdatomic.h>
#include <string.h>

/* The lists only grow, and may do so while the report is written. */

/* The growth from a region's begin to its Nth PAPI_hl_read. */
struct readout {
    _Atomic(struct readout *) next;
    long long count;
    long long *total;
};

struct record {
    _Atomic(struct record *) next; /* a parent comes before its children */
    struct record *parent;
    const char *name;
    long long count, unfinished; /* visits that ended, and that were dropped */
    long long *total;            /* a growth */
    _Atomic(struct readout *) readouts;
    bool is_open;                      /* `total` has one more visit, which has not ended */
    struct timeline_entry *open_visit; /* that visit alone, if there is a timeline */
    size_t entries_to_last;            /* the timeline's: up to this record's last one, or 0 */
    long long id;                      /* the writer's, as is the next */
    bool is_written;
};

static inline bool record_is_shown(const struct record *record) {
    return record->count > 0 || record->is_open;
}

struct thread_records {
    _Atomic(struct thread_records *) next;
    _Atomic(struct record *) first;
    struct timeline *timeline; /* or NULL */
    bool is_snapshot;          /* the timeline may have grown since, past `entries_shown` */
    size_t entries_shown;
};

struct report {
    const char *source, *command;
    const struct plan *plan;
    struct run run;
    char cpu[PAPI_MAX_STR_LEN];
    int highest_mhz, lowest_mhz;
    struct tick_length tick;
    struct timespec written; /* 0 for now */
    const char *cut_short;   /* a signal's name, CUT_SHORT_CHECKPOINT or NULL */
    bool has_read_all;       /* open visits are up to date for components that may block too */
    struct thread_records *threads;
    size_t thread_count;                   /* those to write, or 0 for all */
    void (*write_more)(struct json *json); /* further keys at the top level, or NULL */
};

static inline bool report_is_checkpoint(const struct report *report) {
    return report->cut_short && strcmp(report->cut_short, CUT_SHORT_CHECKPOINT) == 0;
}

/* Needs the library to be initialised, which the rest does not. */
void report_describe_cpu(struct report *report);

void report_write(const struct report *report, FILE *stream);

/* Neither allocates nor locks, and is for one thread at a time. Returns 0 or an errno value. */
int report_write_to(const struct report *report, int descriptor);

/* The text of a value that was counted. */
char *value_text(const struct planned_event *event, struct estimate value, char text[NUMBER_SIZE]);
const char *scope_name(int scope);

#endif
