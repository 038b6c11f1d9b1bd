/* A thread's context switches and migrations, from the scheduler's own statistics. They happen in
 * kernel mode, so perf_event_open counts them only for a user who may count that. */
#ifndef PLUGINS_PERF_EVENT_SCHEDULER_H
#define PLUGINS_PERF_EVENT_SCHEDULER_H

#include "perf_event/switch_log.h"

/* All zero when empty. */
typedef struct {
    struct scheduler_event {
        size_t position;
        bool is_migrations;
        switch_log_t *log; /* for another thread, or one CPU */
    } * events;
    size_t count;
    char *status_path, *sched_path; /* the counted thread's files in /proc */
} scheduler_counts_t;

/* Whether this gives exactly what the request asks for. */
bool scheduler_can_count(const perf_request_t *request);

int scheduler_add(scheduler_counts_t *counts, const perf_request_t *request);

/* Drops the events from position `first` on. With 0 it frees everything. */
void scheduler_truncate(scheduler_counts_t *counts, size_t first, bool is_forked);

/* Fills in the events' samples with totals that grow whether or not the set is started. Safe in a
 * handler. */
int scheduler_read(const scheduler_counts_t *counts, bool on_counted_thread,
                   papi_sample_t *samples);

#endif
