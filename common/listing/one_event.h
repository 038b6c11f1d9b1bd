/* The option -e: everything about one event of any sort. */
#ifndef COMMON_LISTING_ONE_EVENT_H
#define COMMON_LISTING_ONE_EVENT_H

#include "common/command/json.h"
#include "common/command/tool.h"

/* papi_avail and papi_native_avail lay a native event out differently. */
typedef enum { BETWEEN_BARS, IN_COLUMNS } native_layout_t;

/* Prints the event, and whether it can be counted; or, given a document, puts that in it. */
void show_event(const PAPI_event_info_t *event, native_layout_t layout, json_t *document);

/* Likewise for a preset of another CPU, whose terms mean nothing on this one. */
void show_foreign_preset(const PAPI_event_info_t *event, json_t *document);

#endif
