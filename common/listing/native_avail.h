/* papi_native_avail's options and listing, for any tool that lists native events. */
#ifndef COMMON_LISTING_NATIVE_AVAIL_H
#define COMMON_LISTING_NATIVE_AVAIL_H

#include "common/listing/machine.h"
#include "common/listing/natives.h"

enum { ALL_COMPONENTS = -1 };

/* For tool_t.shared_options. */
extern const option_t native_options[];

/* Whether --json was given: nothing else may then go to standard output. */
bool native_listing_is_json(void);

/* What -e names, or NULL. */
const char *native_listing_event(void);

/* Prints an event's box, after a heading if it begins one of the vendor's topics. */
native_visitor_fn print_native_event;

/* Prints `machine` and then the events of `component`, or of ALL_COMPONENTS, whose names begin with
 * `prefix`. The name given to -e may lack that prefix. */
void list_native_events(const machine_t *machine, int component, const char *prefix);

#endif
