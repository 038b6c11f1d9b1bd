#include "common/perf/catalog.h"

#include "common/perf/files.h"
#include "common/perf/host.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TEXTS = 5 + PAPI_MAX_INFO_TERMS };

/* Finds the places of the entry's strings, and returns how many there are. */
static size_t texts_of(perf_entry_t *entry, const char **places[MOST_TEXTS]) {
    papi_event_t *event = &entry->event;
    const char **own[] = {&event->name, &event->description, &event->units, &event->note,
                          &event->formula};
    size_t count = 0;
    for (size_t i = 0; i < PERF_LENGTH(own); i++)
        if (*own[i]) places[count++] = own[i];
    for (size_t i = 0; entry->terms[i]; i++) places[count++] = &entry->terms[i];
    return count;
}

int perf_catalog_add(perf_catalog_t *catalog, const papi_event_t *event, bool listed,
                     const void *payload, size_t size) {
    perf_entry_t head = {.event = *event, .listed = listed};
    for (size_t i = 0; event->terms && i < PAPI_MAX_INFO_TERMS && event->terms[i]; i++)
        head.terms[i] = event->terms[i];
    const char **places[MOST_TEXTS];
    size_t total = sizeof head + size;
    for (size_t i = texts_of(&head, places); i-- > 0;) total += strlen(*places[i]) + 1;

    perf_entry_t *entry = malloc(total);
    if (!entry) return perf_fail_no_memory();
    *entry = head;
    entry->event.id = (uintptr_t)entry->data;
    if (event->terms) entry->event.terms = entry->terms;
    if (size) memcpy(entry->data, payload, size);
    char *free_space = (char *)entry->data + size;
    for (size_t i = texts_of(entry, places); i-- > 0;) {
        const char *text = *places[i];
        *places[i] = free_space;
        free_space = stpcpy(free_space, text) + 1;
    }
    *(catalog->last ? &catalog->last->next : &catalog->first) = entry;
    catalog->last = entry;
    return PAPI_OK;
}

const papi_event_t *perf_catalog_find(const perf_catalog_t *catalog, const char *name) {
    for (const perf_entry_t *entry = catalog->first; entry; entry = entry->next)
        if (perf_same_name(entry->event.name, name)) return &entry->event;
    return NULL;
}

int perf_catalog_list(const perf_catalog_t *catalog, papi_emit_fn *emit, void *sink) {
    int result = PAPI_OK;
    for (const perf_entry_t *entry = catalog->first; entry && !result; entry = entry->next)
        if (entry->listed) result = emit(sink, &entry->event);
    return result;
}

void perf_catalog_free(perf_catalog_t *catalog) {
    while (catalog->first) {
        perf_entry_t *next = catalog->first->next;
        free(catalog->first);
        catalog->first = next;
    }
    catalog->last = NULL;
}
