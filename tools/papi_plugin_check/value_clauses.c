/* Values that are no totals, and whose work a value covers. */
#include "clauses.h"
#include "sets.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { ROUNDS = 20, DEVICE_BYTES = 128 };

/* ---- Values of an interval ---- */

static bool is_less(const papi_event_t *event, uint64_t one, uint64_t other) {
    double reals[2];
    memcpy(reals, (uint64_t[]){one, other}, sizeof reals);
    if (event->data_type == PAPI_DATATYPE_FP64) return reals[0] < reals[1];
    return event->data_type == PAPI_DATATYPE_INT64 ? (int64_t)one < (int64_t)other : one < other;
}

static void check_extremes_hold(struct set *set, const char *remedy) {
    struct set before = *set;
    do_some_work();
    read_set(set);
    for (size_t i = 0; i < set->shared.count; i++) {
        const papi_event_t *event = set->events[i];
        papi_sample_t earlier = before.last[i], later = set->last[i];
        if (is_unavailable(earlier) || is_unavailable(later)) continue;
        if (event->kind == PAPI_KIND_MAXIMUM && is_less(event, later.value, earlier.value))
            broken("the maximum %s fell within an interval; %s", event->name, remedy);
        if (event->kind == PAPI_KIND_MINIMUM && is_less(event, earlier.value, later.value))
            broken("the minimum %s rose within an interval; %s", event->name, remedy);
    }
}

void check_intervals(void) {
    start_plugin();
    if (!choose_events_that(is_of_interval))
        not_used("no value of an interval was found among its events");
    struct set set, other;
    open_set(&set);
    start_set(&set);
    for (int round = 0; round < ROUNDS; round++) {
        read_set(&set);
        for (int i = 0; i < 4; i++) check_extremes_hold(&set, "only begin_interval may reset it");
        begin_interval(&set);
    }
    if (!try_open_set(&other, 0, chosen.count)) return;
    start_set(&other);
    read_set(&set);
    for (int round = 0; round < ROUNDS; round++) {
        read_set(&other);
        begin_interval(&other);
        check_extremes_hold(&set, "each set has intervals of its own");
    }
}

/* ---- Levels ---- */

static bool is_no_total(const papi_event_t *event) { return event->kind != PAPI_KIND_COUNTER; }

void check_levels(void) {
    start_plugin();
    if (!choose_events_that(is_no_total)) not_used("only counters were found among its events");
    struct set set;
    open_set(&set);
    start_set(&set);
    for (int round = 0; round < 5 * ROUNDS; round++) {
        papi_sample_t samples[MAX_CHOSEN] = {0};
        if (!ATTEMPT(read, &set.shared, samples))
            broken("read failed: %s; give PAPI_SAMPLE_UNAVAILABLE for a level that has no value at "
                   "the moment",
                   last_reason());
        for (size_t i = 0; i < set.shared.count; i++)
            if (is_no_total(set.events[i]) && is_unavailable(samples[i]) && samples[i].value)
                broken("%s has a value and is marked as unavailable, so users would not get it; "
                       "leave a level's times at 0",
                       set.events[i]->name);
        do_some_work();
    }
}

/* ---- Scopes and devices ---- */

static void check_scope(const papi_event_t *event) {
    int narrowest = capabilities.flags & PAPI_CAN_THREAD    ? PAPI_SCOPE_THREAD
                    : capabilities.flags & PAPI_CAN_PROCESS ? PAPI_SCOPE_PROCESS
                                                            : PAPI_SCOPE_NODE;
    if (event->scope < 0 || event->scope > PAPI_SCOPE_NODE)
        broken("the scope of %s is no PAPI_SCOPE_*", event->name);
    if (event->scope && event->scope < narrowest)
        broken("the scope of %s is narrower than its component's", event->name);
    if (event->device && strlen(event->device) >= DEVICE_BYTES)
        broken("the device of %s has a name of over %d bytes", event->name, DEVICE_BYTES - 1);
}

/* Writes each event's name and device, with their null bytes. */
static _Noreturn void record_devices(FILE *record) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    start_plugin();
    struct event_list events = described_events();
    bool is_used = false;
    for (const papi_event_t *at = events.events; at < events.events + events.count; at++) {
        check_scope(at);
        is_used |= at->scope || (at->device && *at->device);
        fprintf(record, "%s%c%s%c", at->name, 0, at->device ? at->device : "", 0);
    }
    if (!is_used) not_used("no event has a scope or a device of its own");
    finish_plugin();
    _exit(fflush(record) != 0);
}

void check_scopes(void) {
    FILE *record = tmpfile();
    pid_t child = record ? fork() : -1;
    if (child < 0) untried("cannot start a second process: %s", strerror(errno));
    if (child == 0) record_devices(record);
    await_part_of_trial(child);

    start_plugin();
    struct event_list events = described_events();
    char *name = NULL, *device = NULL;
    rewind(record);
    for (size_t name_size = 0, device_size = 0; getdelim(&name, &name_size, 0, record) > 0 &&
                                                getdelim(&device, &device_size, 0, record) > 0;) {
        const papi_event_t *event = event_list_find(&events, name);
        const char *own = event && event->device ? event->device : "";
        if (event && strcmp(own, device) != 0)
            broken("the device of %s is `%s` in one process and `%s` in another", name, device,
                   own);
    }
    free(name);
    free(device);
    fclose(record);
}
