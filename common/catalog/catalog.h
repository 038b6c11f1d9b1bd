/* Copies of a plugin's events, kept by name in the order that they were added. The names have a
 * prefix because libpapi-plugin-files.a links them into users' plugins. */
#ifndef COMMON_CATALOG_CATALOG_H
#define COMMON_CATALOG_CATALOG_H

#include <papi_plugin.h>
#include <stdbool.h>

/* ---- One event ---- */

/* The bytes that the event's strings and its list of terms take. */
size_t papi_event_strings_size(const papi_event_t *event);
/* Copies them to `space`, which is aligned for a pointer, and points the event at the copies. */
void papi_event_move_strings(papi_event_t *event, void *space);
/* Makes "" of each string that is NULL. */
void papi_event_fill_strings(papi_event_t *event);

/* ---- A catalogue ---- */

typedef struct papi_catalog_entry {
    papi_event_t event;
    bool listed;
    struct papi_catalog_entry *next;
    max_align_t data[]; /* the payload, and then the strings */
} papi_catalog_entry_t;

/* All zero when empty. Entries never move. */
typedef struct {
    papi_catalog_entry_t *first, *last;
    size_t count;
} papi_catalog_t;

/* Keeps a copy of the event and its strings, and returns it, or NULL if memory is out. If `size` is
 * not 0, the copy's id points to that many zeroed bytes: its payload. */
papi_event_t *papi_catalog_add(papi_catalog_t *catalog, const papi_event_t *event, bool listed,
                               size_t size);

static inline void *papi_catalog_payload(const papi_event_t *event) {
    return (void *)(uintptr_t)event->id;
}

/* Ignores letter case. Returns NULL if there is none. */
const papi_event_t *papi_catalog_find(const papi_catalog_t *catalog, const char *name);

/* Emits those that are listed. */
int papi_catalog_list(const papi_catalog_t *catalog, papi_emit_fn *emit, void *sink);

void papi_catalog_free(papi_catalog_t *catalog);

#endif
