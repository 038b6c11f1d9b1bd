/* Presets and user events, as rows of a table and as JSON. */
#ifndef COMMON_LISTING_PRESETS_H
#define COMMON_LISTING_PRESETS_H

#include "common/command/json.h"
#include "common/command/tool.h"

bool is_derived(const PAPI_event_info_t *event);

/* The number of entries in event->name and event->code. */
unsigned term_count(const PAPI_event_info_t *event);

void print_preset_heading(bool with_availability);
void print_preset_row(const PAPI_event_info_t *event, bool with_availability);

/* These add a new object to `parent`, as `put` does, and return it. put_event holds what all sorts
 * of event have. */
json_t *put_event(json_t *parent, const char *key, const PAPI_event_info_t *event);
json_t *put_preset(json_t *parent, const char *key, const PAPI_event_info_t *event);

#endif
