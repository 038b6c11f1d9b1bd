/* Native events with their masks, as the selection leaves them. */
#ifndef COMMON_LISTING_NATIVES_H
#define COMMON_LISTING_NATIVES_H

#include "common/command/json.h"
#include "common/command/tool.h"

typedef struct native_mask {
    int code;
    char *name, *full_description;    /* the event's, and then the mask's */
    const char *suffix, *description; /* the mask's own parts of those */
    bool usable;
} native_mask_t;

/* An event is usable if it opens alone or with a mask. Unless the selection asks for a trial,
 * everything counts as usable, and modifiers always do. */
typedef struct native_event {
    const PAPI_event_info_t *info;
    native_mask_t *masks;
    size_t mask_count;
    bool usable;
} native_event_t;

typedef void native_visitor_fn(const native_event_t *event, void *context);

/* Visits the event if the selection admits it, and returns whether it did. */
bool visit_native(const PAPI_event_info_t *info, native_visitor_fn *visit, void *context);

/* Does so for a component's events that begin with `prefix`, and returns how many it visited. */
size_t visit_natives(int component, const char *prefix, native_visitor_fn *visit, void *context);

/* A visitor whose context is a JSON array. */
void append_native(const native_event_t *event, void *array);

#endif
