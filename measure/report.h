/* One process's results in the format of docs/report-format.md. */
#ifndef MEASURE_REPORT_H
#define MEASURE_REPORT_H

#include "common/json/json.h"
#include "measure/reading.h"
#include "measure/run.h"
#include "measure/ticks.h"

#include <stdatomic.h>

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
    long long count, unfinished; /* visits; a record with none completed is left out */
    long long *total;            /* a growth */
    _Atomic(struct readout *) readouts;
    long long id; /* the writer's, as is the next */
    bool is_written;
};

struct thread_records {
    _Atomic(struct thread_records *) next;
    _Atomic(struct record *) first;
};

struct report {
    const char *source, *command;
    const struct plan *plan;
    struct run run;
    char cpu[PAPI_MAX_STR_LEN];
    int highest_mhz, lowest_mhz;
    struct tick_length tick;
    struct thread_records *threads;
    void (*write_more)(struct json *json); /* further keys at the top level, or NULL */
};

/* Needs the library to be initialised, which the rest does not. */
void report_describe_cpu(struct report *report);

void report_write(const struct report *report, FILE *stream);

/* The text of a value that was counted. */
char *value_text(const struct planned_event *event, struct estimate value, char text[NUMBER_SIZE]);
const char *scope_name(int scope);

#endif
