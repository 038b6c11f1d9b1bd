/* Adding to a catalogue, with a failure reported through perf_host. */
#ifndef COMMON_PERF_CATALOG_H
#define COMMON_PERF_CATALOG_H

#include "common/catalog/catalog.h"
#include "common/perf/host.h"

#include <string.h>

/* The copy is catalog->last, and its payload is a copy of the `size` bytes at `payload`. */
static inline int perf_catalog_add(papi_catalog_t *catalog, const papi_event_t *event, bool listed,
                                   const void *payload, size_t size) {
    const papi_event_t *kept = papi_catalog_add(catalog, event, listed, size);
    if (!kept) return perf_fail_no_memory();
    if (size) memcpy(papi_catalog_payload(kept), payload, size);
    return PAPI_OK;
}

/* Keeps the name of a definition that cannot be counted here, if it is one that users would see. */
static inline int perf_catalog_note_lack(papi_catalog_t *lacking, const papi_event_t *definition) {
    if (!*definition->description) return PAPI_OK;
    return perf_catalog_add(lacking, &(papi_event_t){.name = definition->name}, false, NULL, 0);
}

#endif
