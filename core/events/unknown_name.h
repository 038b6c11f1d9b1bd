/* The messages for names that nothing knows: what was perhaps meant, and what was not asked. */
#ifndef CORE_EVENTS_UNKNOWN_NAME_H
#define CORE_EVENTS_UNKNOWN_NAME_H

#include "components/component.h"

/* Fails with PAPI_ENOEVNT. `component` is NULL for a name without a prefix. `cause` is what a
 * plugin said about it, or "". */
int fail_unknown_event(struct component *component, const char *name, const char *cause);
int fail_unknown_component(int code, const char *name, size_t length);

#endif
