/* Replies are copied, and emitted only after their call: emit takes the library's lock. */
#include "mic/device_events.h"

#include "common/ascii.h"
#include "mic/call.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CATALOG_MIB = 64 };

/* Events as the agent sent them, all valid. A listed event's id is where its masks begin. */
struct catalog {
    size_t count, size;
    unsigned char bytes[];
};

static mic_cursor_t cursor_at(struct catalog *catalog, size_t offset) {
    return (mic_cursor_t){catalog->bytes, catalog->size, offset, false};
}

static int append_reply(call_t *call, struct catalog **catalog) {
    size_t size = (*catalog)->size + call->reply.size;
    if (size > (size_t)MAX_CATALOG_MIB << 20)
        return mic_fail(PAPI_ECMP, "%s: its list of events has over %d MiB", call->device->name,
                        MAX_CATALOG_MIB);
    struct catalog *grown = realloc(*catalog, sizeof *grown + size);
    if (!grown) return mic_fail(PAPI_ENOMEM, "out of memory");
    *catalog = grown;
    memcpy(grown->bytes + grown->size, call->reply.bytes, call->reply.size);
    grown->size = size;
    mic_event_t event;
    while (call->reply.at < call->reply.size && mic_get_event(&call->reply, &event)) grown->count++;
    return PAPI_OK;
}

/* Adds the event called `name`, or with NULL the next batch of the listing. */
static int fetch(device_t *device, const char *name, struct catalog **catalog) {
    call_t call;
    int result = call_begin(&call, device, ANY_CONNECTION);
    if (result != PAPI_OK) return result;
    if (name)
        mic_put_text(&call.request, name);
    else
        mic_put_u32(&call.request, (uint32_t)(*catalog)->count);
    result = call_exchange(&call, name ? MIC_DESCRIBE : MIC_LIST);
    if (result == PAPI_OK) result = append_reply(&call, catalog);
    if (name) call.reply.failed |= (*catalog)->count != 1;
    return call_end(&call, result);
}

static int fetch_listing(device_t *device) {
    if (device->catalog) return PAPI_OK;
    struct catalog *catalog = calloc(1, sizeof *catalog), *none = NULL;
    if (!catalog) return mic_fail(PAPI_ENOMEM, "out of memory");
    int result;
    size_t count;
    do {
        count = catalog->count;
        result = fetch(device, NULL, &catalog);
    } while (result == PAPI_OK && catalog->count > count);
    if (result != PAPI_OK || !atomic_compare_exchange_strong(&device->catalog, &none, catalog))
        free(catalog);
    return result;
}

typedef char name_t[MIC_MAX_NAME + 1];

static bool qualify(name_t name, const device_t *device, const char *event) {
    return snprintf(name, sizeof(name_t), "%s:%s", device->name, event) <= MIC_MAX_NAME;
}

/* Emits either the events, or the masks that begin at `offset`. */
static int emit_listed(device_t *device, size_t offset, papi_emit_fn *emit, void *sink) {
    bool wants_masks = offset > 0;
    mic_cursor_t cursor = cursor_at(device->catalog, offset);
    int result = PAPI_OK;
    for (mic_event_t next; result == PAPI_OK && mic_get_event(&cursor, &next);) {
        if (wants_masks && !next.is_mask) break;
        name_t name;
        if (next.is_mask != wants_masks) continue;
        if (!qualify(name, device, next.event.name)) {
            mic_host->log(mic_host, "%.80s... is left out: its name has over %d bytes", name,
                          MIC_MAX_NAME);
            continue;
        }
        next.event.name = name;
        next.event.id = wants_masks ? 0 : cursor.at;
        next.event.formula = NULL; /* describe gives it */
        next.event.terms = NULL;
        result = emit(sink, &next.event);
    }
    return result;
}

static int emit_absence(const device_t *device, const char *reason, papi_emit_fn *emit,
                        void *sink) {
    return emit(sink, &(papi_event_t){.name = device->name,
                                      .description = "This device's events could not be listed.",
                                      .note = reason});
}

/* One device that is down does not hide the others: an entry with the reason takes its place. */
static int list_devices(device_t *first, size_t count, papi_emit_fn *emit, void *sink) {
    const char *reasons[MAX_DEVICES] = {NULL};
    int result = PAPI_OK;
    bool any_answered = false;
    for (size_t i = 0; i < count; i++) {
        if ((result = fetch_listing(&first[i])) != PAPI_OK) reasons[i] = mic_last_reason();
        any_answered |= result == PAPI_OK;
    }
    if (!any_answered) return result == PAPI_ENOEVNT ? PAPI_ECMP : result;
    result = PAPI_OK;
    for (size_t i = 0; result == PAPI_OK && i < count; i++)
        result = reasons[i] ? emit_absence(&first[i], reasons[i], emit, sink)
                            : emit_listed(&first[i], 0, emit, sink);
    return result;
}

static int fail_no_device(int code, const char *name) {
    char known[MAX_DEVICES * sizeof devices->name + 1] = "", *end = known;
    for (size_t i = 0; i < device_count; i++) end = stpcpy(stpcpy(end, " "), devices[i].name);
    return mic_fail(code, "there is no device %.*s; the devices are:%s", (int)strcspn(name, ":"),
                    name, known);
}

int device_events_list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                       void *sink) {
    (void)host;
    const char *event, *only = parent ? parent->name : getenv("PAPI_MIC_LIST");
    char trimmed[MAX_DEVICE_NAME + 2];
    if (!only || sscanf(only, "%64s", trimmed) != 1)
        return list_devices(devices, device_count, emit, sink);
    device_t *device = device_of(trimmed, &event);
    if (!device) return fail_no_device(PAPI_EINVAL, trimmed);
    if (!parent) return list_devices(device, 1, emit, sink);
    return parent->id ? emit_listed(device, (size_t)parent->id, emit, sink) : PAPI_OK;
}

static int emit_described(const device_t *device, const char *name, struct catalog *reply,
                          papi_emit_fn *emit, void *sink) {
    mic_cursor_t cursor = cursor_at(reply, 0);
    mic_event_t described;
    mic_get_event(&cursor, &described);
    name_t terms[PAPI_MAX_INFO_TERMS];
    for (size_t i = 0; described.terms[i]; i++) {
        if (!qualify(terms[i], device, described.terms[i]))
            return mic_fail(PAPI_EINVAL, "%s has a term of over %d bytes", name, MIC_MAX_NAME);
        described.terms[i] = terms[i];
    }
    char family[CARD_TEXT_SIZE], card[2 * CARD_TEXT_SIZE];
    papi_event_t event = described.event;
    if (!*event.name && card_read(device, "family", family)) {
        snprintf(card, sizeof card, "A Xeon Phi card of family %s.", family);
        event.description = card;
    }
    event.name = name;
    return emit(sink, &event);
}

static bool looks_like_card(const char *name) {
    if (!ascii_prefix(name, "mic")) return false;
    size_t digits = strspn(name += strlen("mic"), "0123456789");
    return digits > 0 && name[digits] == ':';
}

int device_events_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit,
                           void *sink) {
    (void)host;
    const char *event;
    device_t *device = device_of(name, &event);
    if (!device) return looks_like_card(name) ? fail_no_device(PAPI_ENOEVNT, name) : PAPI_ENOEVNT;
    struct catalog *reply = calloc(1, sizeof *reply);
    if (!reply) return mic_fail(PAPI_ENOMEM, "out of memory");
    int result = fetch(device, event, &reply);
    if (result == PAPI_OK) result = emit_described(device, name, reply, emit, sink);
    free(reply);
    return result;
}
