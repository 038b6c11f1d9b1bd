/* A thread's context switches and migrations, from the scheduler's own statistics. They happen in
 * kernel mode, so perf_event_open counts them only for a user who may count that. */
#ifndef PLUGINS_PERF_EVENT_SCHEDULER_H
#define PLUGINS_PERF_EVENT_SCHEDULER_H

#include "perf/groups.h"

/* All zero when empty. */
typedef struct {
    struct scheduler_event {
        size_t position;
        bool is_migrations;
    } * events;
    size_t count;
    char *status_path, *sched_path; /* the counted thread's files in /proc */
} scheduler_counts_t;

/* Whether the statistics give exactly what a request for the calling thread asks for. */
bool scheduler_can_count(const perf_request_t *request);

/* Call it on the counted thread. */
int scheduler_add(scheduler_counts_t *counts, const perf_request_t *request);

/* Drops the events from position `first` on. With 0 it frees everything. */
void scheduler_truncate(scheduler_counts_t *counts, size_t first);

/* Fills in the events' samples with the totals of the thread's whole life. Safe in a handler. */
int scheduler_read(const scheduler_counts_t *counts, bool on_counted_thread,
                   papi_sample_t *samples);

#endif
