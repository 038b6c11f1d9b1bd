#include "perf_event/scheduler.h"

#include "common/perf/host.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define OWN_THREAD "/proc/thread-self"

static const char MIGRATIONS[] = "se.nr_migrations";
static const char SWITCHES[] = "voluntary_ctxt_switches:"; /* and nonvoluntary_ */

/* Adds up the numbers that follow `key`, and returns whether there was any. A signal handler has
 * neither stdio nor the stack for a whole file. */
static bool sum_after(const char *key, const char *path, uint64_t *sum) {
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0) return false;
    char text[512];
    size_t matched = 0;
    uint64_t number = 0;
    bool found = false;
    *sum = 0;
    for (ssize_t length; (length = read(fd, text, sizeof text)) > 0;)
        for (const char *at = text; at < text + length; at++)
            if (key[matched]) {
                matched = *at == key[matched] ? matched + 1 : *at == *key;
            } else if (*at >= '0' && *at <= '9') {
                number = 10 * number + (uint64_t)(*at - '0');
            } else if (*at == '\n') {
                *sum += number;
                number = matched = 0;
                found = true;
            }
    close(fd);
    return found;
}

static bool is_event(const perf_code_t *code, uint64_t config) {
    return code->type == PERF_TYPE_SOFTWARE && code->config[0] == config;
}

static bool is_all_of_own_thread(const perf_request_t *request) {
    return request->thread == 0 && request->cpu < 0;
}

bool scheduler_can_count(const perf_request_t *request) {
    if (request->period || (request->flags & (PAPI_SET_INHERIT | PAPI_SET_SYSTEM)) ||
        !(perf_request_domain(request) & PAPI_DOM_KERNEL))
        return false;
    return is_event(request->code, PERF_COUNT_SW_CONTEXT_SWITCHES) ||
           (is_event(request->code, PERF_COUNT_SW_CPU_MIGRATIONS) &&
            is_all_of_own_thread(request) &&
            sum_after(MIGRATIONS, OWN_THREAD "/sched", &(uint64_t){0}));
}

/* Without /proc the path stays NULL, and the counted thread can still read its switches. */
static int find_file(scheduler_counts_t *counts, bool is_migrations) {
    char **path = is_migrations ? &counts->sched_path : &counts->status_path;
    if (!*path) *path = realpath(is_migrations ? OWN_THREAD "/sched" : OWN_THREAD "/status", NULL);
    return *path ? PAPI_OK : perf_check_absent(OWN_THREAD);
}

int scheduler_add(scheduler_counts_t *counts, const perf_request_t *request) {
    struct scheduler_event *events = realloc(counts->events, (counts->count + 1) * sizeof *events);
    if (!events) return perf_fail_no_memory();
    counts->events = events;
    struct scheduler_event event = {.position = (size_t)request->position,
                                    .is_migrations =
                                        is_event(request->code, PERF_COUNT_SW_CPU_MIGRATIONS)};
    int result = is_all_of_own_thread(request) ? find_file(counts, event.is_migrations)
                                               : switch_log_open(request, &event.log);
    if (result == PAPI_OK) events[counts->count++] = event;
    return result;
}

void scheduler_truncate(scheduler_counts_t *counts, size_t first, bool is_forked) {
    while (counts->count > 0 && counts->events[counts->count - 1].position >= first) {
        switch_log_t *log = counts->events[--counts->count].log;
        if (log && !is_forked) switch_log_close(log);
    }
    if (counts->count > 0 || !counts->events) return;
    free(counts->events);
    free(counts->status_path);
    free(counts->sched_path);
    *counts = (scheduler_counts_t){0};
}

static bool read_switches(const scheduler_counts_t *counts, bool on_counted_thread,
                          uint64_t *total) {
    struct rusage usage;
    if (!on_counted_thread || getrusage(RUSAGE_THREAD, &usage) != 0)
        return sum_after(SWITCHES, counts->status_path, total);
    *total = (uint64_t)(usage.ru_nvcsw + usage.ru_nivcsw);
    return true;
}

int scheduler_read(const scheduler_counts_t *counts, bool on_counted_thread,
                   papi_sample_t *samples) {
    for (size_t i = 0; i < counts->count; i++) {
        uint64_t *total = &samples[counts->events[i].position].value;
        if (counts->events[i].log)
            *total = switch_log_count(counts->events[i].log);
        else if (!(counts->events[i].is_migrations
                       ? sum_after(MIGRATIONS, counts->sched_path, total)
                       : read_switches(counts, on_counted_thread, total)))
            return perf_fail(PAPI_ESYS,
                             "cannot read the thread's context switches or migrations in /proc; "
                             "is it mounted, and is a file descriptor free?");
    }
    return PAPI_OK;
}
