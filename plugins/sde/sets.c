#include "sde/sets.h"

#include "common/message/message.h"
#include "sde/overflow.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Events that were never registered ---- */

struct awaited {
    const struct sde_counter *counter;
    struct awaited *next;
};

/* Never freed: other threads may still walk it while the process exits. */
static _Atomic(struct awaited *) awaited;

static void await(const struct sde_counter *counter) {
    for (const struct awaited *at = awaited; at; at = at->next)
        if (at->counter == counter) return;
    struct awaited *added = malloc(sizeof *added);
    if (!added) return;
    *added = (struct awaited){counter, awaited};
    while (!atomic_compare_exchange_weak(&awaited, &added->next, added)) continue;
}

void sets_report_unregistered(void) {
    for (const struct awaited *at = awaited; at; at = at->next)
        if (sde->shape(at->counter).form == SDE_NONE)
            message_print("papillon: no library registered sde:::", sde->name(at->counter),
                          ", so it has counted nothing; is that its exact name?", NULL);
}

/* ---- Reading ---- */

/* A counter that is new to the set has joined its group since the interval began. */
static long double growth(const struct sde_counter *counter, long double total, void *context) {
    struct state *state = context;
    size_t position = 0;
    while (position < state->member_count && state->members[position].counter != counter)
        position++;
    if (position == MOST_GROUP_MEMBERS) return NAN;
    struct member_totals *member = &state->members[position];
    if (position == state->member_count) {
        member->counter = counter;
        state->member_count = position + 1;
    }
    member->latest = total;
    return total - member->at_begin;
}

void sets_begin_interval(papi_set_t *set) {
    struct state *state = set->state;
    for (size_t i = 0; i < state->member_count; i++)
        state->members[i].at_begin = state->members[i].latest;
}

static int settle(const papi_set_t *set, const papi_event_t *event, struct sde_shape shape) {
    int kind = kind_of(shape), data_type = data_type_of(shape, view_of(event));
    if (shape.form == SDE_NONE || (kind == event->kind && data_type == event->data_type))
        return PAPI_OK;
    if (set->host->settle(event, kind, data_type) == PAPI_OK) return PAPI_OK;
    return set->host->fail(
        PAPI_EINVAL,
        "a software-defined event was named before its library registered it as it is now; "
        "put :level after the name of a level, and :fp64 after that of a real number");
}

static int read_event(const papi_set_t *set, const papi_event_t *event, papi_sample_t *sample) {
    struct state *state = set->state;
    struct sde_counter *counter = counter_of(event);
    struct sde_request request = {view_of(event), event->kind == PAPI_KIND_INTERVAL ? growth : NULL,
                                  state};
    struct sde_shape shape = sde->shape(counter);
    int status = settle(set, event, shape);
    if (status != PAPI_OK) return status;
    /* Nobody would free the copy that the read for a start makes. */
    if (gives_address(shape, request.view) && !state->is_running) return PAPI_OK;
    bool has_value = shape.form != SDE_NONE && sde->read(counter, &request, &sample->value);
    if (request.growth && state->member_count == MOST_GROUP_MEMBERS)
        return set->host->fail(PAPI_ECOUNT,
                               "a set's groups of maxima and minima may have 255 counters at most");
    if (!has_value && gives_address(shape, request.view))
        sample->value = 0;
    else if (!has_value && event->kind != PAPI_KIND_COUNTER)
        *sample = PAPI_SAMPLE_UNAVAILABLE;
    return PAPI_OK;
}

int sets_read(papi_set_t *set, papi_sample_t *samples) {
    int status = PAPI_OK;
    for (size_t i = 0; i < set->count && status == PAPI_OK; i++)
        status = read_event(set, set->events[i], &samples[i]);
    return status;
}

static int read_since(papi_set_t *set, long long *values, const long long *baseline) {
    for (size_t i = 0; i < set->count; i++) {
        uint64_t start = (uint64_t)baseline[i];
        papi_sample_t sample = {0};
        int status = sde->read_created(counter_of(set->events[i]), &sample.value)
                         ? PAPI_OK
                         : read_event(set, set->events[i], &sample);
        if (status != PAPI_OK) return status;
        values[i] = (long long)(sample.value - start);
    }
    return PAPI_OK;
}

int sets_write(papi_set_t *set, const long long *values) {
    bool has_written = false;
    for (size_t i = 0; i < set->count; i++)
        has_written |= sde->write(counter_of(set->events[i]), (uint64_t)values[i]);
    return has_written
               ? PAPI_OK
               : set->host->fail(PAPI_ENOSUPP, "only a created counter, or a variable that was "
                                               "registered as PAPI_SDE_RW, can be written");
}

/* ---- A set's life ---- */

int sets_open(papi_set_t *set) {
    struct state *state = calloc(1, sizeof *state + set->count * sizeof *state->thresholds);
    bool has_mixed = false;
    for (size_t i = 0; i < set->count; i++) has_mixed |= set->events[i]->kind == PAPI_KIND_INTERVAL;
    if (state && has_mixed) state->members = calloc(MOST_GROUP_MEMBERS, sizeof *state->members);
    if (!state || (has_mixed && !state->members)) {
        free(state);
        return set->host->fail(PAPI_ENOMEM, "out of memory");
    }
    set->state = state;
    set->read_since = read_since;
    for (size_t i = 0; i < set->count; i++) {
        struct sde_counter *counter = counter_of(set->events[i]);
        sde->use(counter, 1);
        if (sde->shape(counter).form == SDE_NONE) await(counter);
    }
    int status = overflow_open(set);
    if (status != PAPI_OK) sets_close(set);
    return status;
}

void sets_close(papi_set_t *set) {
    struct state *state = set->state;
    overflow_close(set);
    for (size_t i = 0; i < set->count; i++) sde->use(counter_of(set->events[i]), -1);
    free(state->members);
    free(state);
}

int sets_start(papi_set_t *set) {
    overflow_start(set);
    ((struct state *)set->state)->is_running = true;
    return PAPI_OK;
}

int sets_stop(papi_set_t *set) {
    overflow_stop(set);
    ((struct state *)set->state)->is_running = false;
    return PAPI_OK;
}
