/* Events that a plugin keeps by name, in the order that they were added. */
#ifndef COMMON_PERF_CATALOG_H
#define COMMON_PERF_CATALOG_H

#include <papi_plugin.h>
#include <stdbool.h>

typedef struct perf_entry {
    papi_event_t event;
    bool listed;
    struct perf_entry *next;
    const char *terms[PAPI_MAX_INFO_TERMS + 1];
    max_align_t data[]; /* the payload, and then the strings */
} perf_entry_t;

/* All zero when empty. */
typedef struct {
    perf_entry_t *first, *last;
} perf_catalog_t;

/* Keeps a copy of the event with its strings, as catalog->last. The copy's id points to a copy of
 * the `size` bytes at `payload`. */
int perf_catalog_add(perf_catalog_t *catalog, const papi_event_t *event, bool listed,
                     const void *payload, size_t size);

/* Keeps the name of a definition that cannot be counted here, if it is one that users would see. */
static inline int perf_catalog_note_lack(perf_catalog_t *lacking, const papi_event_t *definition) {
    if (!*definition->description) return PAPI_OK;
    return perf_catalog_add(lacking, &(papi_event_t){.name = definition->name}, false, NULL, 0);
}

static inline const void *perf_payload_of(const papi_event_t *event) {
    return (const void *)(uintptr_t)event->id;
}

/* Ignores letter case. Returns NULL if there is none. */
const papi_event_t *perf_catalog_find(const perf_catalog_t *catalog, const char *name);

/* Emits those that are listed. */
int perf_catalog_list(const perf_catalog_t *catalog, papi_emit_fn *emit, void *sink);

void perf_catalog_free(perf_catalog_t *catalog);

#endif
