#include "common/catalog/catalog.h"

#include "common/ascii.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The places of an event's strings, ending in NULL. */
#define STRINGS_OF(event)                                                                          \
    ((const char **[]){&(event)->name, &(event)->description, &(event)->units, &(event)->note,     \
                       &(event)->formula, &(event)->device, NULL})

static size_t size_of(const char *text) { return text && *text ? strlen(text) + 1 : 0; }

static const char *copy_to(char **space, const char *text) {
    if (!text || !*text) return text ? "" : NULL;
    const char *copy = *space;
    *space = stpcpy(*space, text) + 1;
    return copy;
}

size_t papi_event_strings_size(const papi_event_t *event) {
    size_t size = event->terms ? sizeof *event->terms : 0;
    for (const char *const *term = event->terms; term && *term; term++)
        size += sizeof *term + size_of(*term);
    for (const char ***text = STRINGS_OF((papi_event_t *)event); *text; text++)
        size += size_of(**text);
    return size;
}

void papi_event_move_strings(papi_event_t *event, void *space) {
    char *next = space;
    if (event->terms) {
        const char **terms = space;
        size_t count = 0;
        while (event->terms[count]) count++;
        next += (count + 1) * sizeof *terms;
        for (size_t i = 0; i <= count; i++) terms[i] = copy_to(&next, event->terms[i]);
        event->terms = terms;
    }
    for (const char ***text = STRINGS_OF(event); *text; text++) **text = copy_to(&next, **text);
}

void papi_event_fill_strings(papi_event_t *event) {
    for (const char ***text = STRINGS_OF(event); *text; text++)
        if (!**text) **text = "";
}

papi_event_t *papi_catalog_add(papi_catalog_t *catalog, const papi_event_t *event, bool listed,
                               size_t size) {
    size = roundup(size, sizeof(char *));
    papi_catalog_entry_t *entry = calloc(1, sizeof *entry + size + papi_event_strings_size(event));
    if (!entry) return NULL;
    entry->event = *event;
    entry->listed = listed;
    if (size) entry->event.id = (uintptr_t)entry->data;
    papi_event_move_strings(&entry->event, (char *)entry->data + size);
    *(catalog->last ? &catalog->last->next : &catalog->first) = entry;
    catalog->last = entry;
    catalog->count++;
    return &entry->event;
}

const papi_event_t *papi_catalog_find(const papi_catalog_t *catalog, const char *name) {
    for (const papi_catalog_entry_t *entry = catalog->first; entry; entry = entry->next)
        if (ascii_equal(entry->event.name, name)) return &entry->event;
    return NULL;
}

int papi_catalog_list(const papi_catalog_t *catalog, papi_emit_fn *emit, void *sink) {
    int result = PAPI_OK;
    for (const papi_catalog_entry_t *entry = catalog->first; entry && !result; entry = entry->next)
        if (entry->listed) result = emit(sink, &entry->event);
    return result;
}

void papi_catalog_free(papi_catalog_t *catalog) {
    for (papi_catalog_entry_t *entry = catalog->first, *next; entry; entry = next) {
        next = entry->next;
        free(entry);
    }
    *catalog = (papi_catalog_t){0};
}
