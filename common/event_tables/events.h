/* The events of one table. */
#ifndef COMMON_EVENT_TABLES_EVENTS_H
#define COMMON_EVENT_TABLES_EVENTS_H

#include "common/event_tables/tables.h"

#include <stdbool.h>
#include <stdint.h>

#define EVENT_TABLE_SUFFIX "events"
#define EVENT_TABLE_HEADER "# Papillon event table, format 1"

/* The columns of a row. None is NULL. */
typedef struct {
    const char *name;  /* as perf spells it, in lower case */
    const char *pmu;   /* "cpu", one kind of core such as "cpu_atom", or as in "uncore_imc" */
    const char *terms; /* "event=0xd1,umask=0x20" */
    const char *topic;
    const char *flags; /* see vendor_flag: fixed, deprecated, scale and compat */
    const char *errata;
    const char *description;
} vendor_event_t;

/* The event's texts last until it returns. A result other than 0 ends the visit, which then
 * returns it. */
typedef int vendor_event_fn(const vendor_event_t *event, void *context);

/* Visits the rows of one name, which has one for each PMU, by a binary search of the file. Letter
 * case is ignored. */
int event_table_look_up(event_table_t *table, const char *name, vendor_event_fn *visit,
                        void *context);

/* Visits the rows whose names begin with `prefix`, in the order of their names. */
int event_table_visit(event_table_t *table, const char *prefix, vendor_event_fn *visit,
                      void *context);

/* Visits every row, by topic and then by name. */
int event_table_visit_by_topic(event_table_t *table, vendor_event_fn *visit, void *context);

/* Copies the texts to `space`, and points `copy` at them. The description is cut to fit; returns
 * false if the rest does not. */
bool vendor_event_copy(const vendor_event_t *event, char *space, size_t size, vendor_event_t *copy);

bool vendor_event_is_core(const vendor_event_t *event);

/* Gives config and config1 for the terms of a core event, by the layout that the architecture
 * fixes, so that no PMU is needed. Returns false for a term or value that has no place there. */
bool vendor_terms_encode(const char *terms, uint64_t config[2]);

#endif
