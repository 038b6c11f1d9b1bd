#include "mic/sets.h"

#include "mic/call.h"

#include <stdlib.h>

struct state {
    /* The events on each device. Its agent knows them as set `number`, while `connection` lasts. */
    struct part {
        size_t count;
        unsigned connection;
        uint32_t number;
    } parts[MAX_DEVICES];
    unsigned char device_of[MIC_MAX_SET_EVENTS];
    /* Some events went with an earlier connection, and later ones were only tried on the new one.
     */
    bool is_incomplete;
};

static int add_event(papi_set_t *set, size_t position) {
    struct state *state = set->state;
    const char *event;
    device_t *device = device_of(set->events[position]->name, &event);
    call_t call;
    int result = call_begin(&call, device, ANY_CONNECTION);
    if (result != PAPI_OK) return result;
    struct part *part = &state->parts[device - devices];
    if (part->connection != device->connection) {
        state->is_incomplete |= part->count > 0;
        *part = (struct part){0, device->connection, ++device->last_set};
    }
    mic_put_u32(&call.request, part->number);
    mic_put_text(&call.request, event);
    result = call_end(&call, call_exchange(&call, MIC_ADD));
    part->count += result == PAPI_OK;
    state->device_of[position] = (unsigned char)(device - devices);
    return result;
}

static void trim(struct state *state, size_t device, size_t count) {
    struct part *part = &state->parts[device];
    if (count >= part->count) return;
    call_trim(&devices[device], part->connection, part->number, count);
    part->count = count;
}

int set_extend(papi_set_t *set, size_t first) {
    struct state *state = set->state;
    size_t before[MAX_DEVICES] = {0};
    for (size_t i = 0; i < device_count; i++) before[i] = state->parts[i].count;
    int result = PAPI_OK;
    for (size_t position = first; result == PAPI_OK && position < set->count; position++)
        result = add_event(set, position);
    for (size_t i = 0; result != PAPI_OK && i < device_count; i++) trim(state, i, before[i]);
    return result;
}

int set_open(papi_set_t *set) {
    set->state = calloc(1, sizeof(struct state));
    if (!set->state) return mic_fail(PAPI_ENOMEM, "out of memory");
    set->traits = PAPI_TRAIT_STILL_WHEN_STOPPED;
    int result = set_extend(set, 0);
    if (result != PAPI_OK) free(set->state);
    return result;
}

void set_close(papi_set_t *set) {
    for (size_t i = 0; !(set->flags & PAPI_SET_FORKED) && i < device_count; i++)
        trim(set->state, i, 0);
    free(set->state);
}

static int require_complete(const struct state *state) {
    if (!state->is_incomplete) return PAPI_OK;
    return mic_fail(PAPI_ECLOST, "a device's connection was lost while events were being added");
}

static int tell_devices(const struct state *state, mic_request_t request) {
    int result = require_complete(state);
    for (size_t i = 0; result == PAPI_OK && i < device_count; i++) {
        const struct part *part = &state->parts[i];
        if (part->count)
            result = call_about_set(&devices[i], part->connection, request, part->number);
    }
    return result;
}

/* The library answers PAPI_ECLOST by opening the set again, which connects again. */
int set_start(papi_set_t *set) {
    int64_t began = transport_now();
    int result = tell_devices(set->state, MIC_START);
    if (result != PAPI_ECLOST || has_time_to_retry(began)) return result;
    return mic_fail(PAPI_ECMP, "%s", mic_last_reason());
}

int set_stop(papi_set_t *set) { return tell_devices(set->state, MIC_STOP); }

static int read_device(const papi_set_t *set, size_t device, papi_sample_t *samples) {
    const struct state *state = set->state;
    call_t call;
    int result = call_begin(&call, &devices[device], state->parts[device].connection);
    if (result != PAPI_OK) return result;
    mic_put_u32(&call.request, state->parts[device].number);
    result = call_exchange(&call, MIC_READ);
    for (size_t i = 0; result == PAPI_OK && i < set->count; i++) {
        if (state->device_of[i] != device) continue;
        samples[i].value = mic_get_u64(&call.reply);
        if (samples[i].value == MIC_UNAVAILABLE && set->events[i]->kind == PAPI_KIND_GAUGE)
            samples[i] = PAPI_SAMPLE_UNAVAILABLE;
    }
    return call_end(&call, result);
}

/* One device at a time, so that one that hangs keeps no other locked. */
int set_read(papi_set_t *set, papi_sample_t *samples) {
    const struct state *state = set->state;
    int result = require_complete(state);
    for (size_t i = 0; result == PAPI_OK && i < device_count; i++)
        if (state->parts[i].count) result = read_device(set, i, samples);
    return result;
}
