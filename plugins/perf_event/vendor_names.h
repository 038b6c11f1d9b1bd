/* The core events of the vendor's table, on one kind of core or summed over those that have them.
 */
#ifndef PLUGINS_PERF_EVENT_VENDOR_NAMES_H
#define PLUGINS_PERF_EVENT_VENDOR_NAMES_H

#include "common/perf/vendor_events.h"
#include "perf_event/machine.h"

typedef struct {
    papi_event_t event; /* the texts, and the formula of a sum */
    perf_code_t code;   /* unless there is a formula */
} vendor_found_t;

/* Results besides PAPI_OK and a recorded failure. */
enum {
    VENDOR_LACKS_NAME = 1,
    /* These two are failures that vendor_names_refuse records, unless another source takes the
       name. */
    VENDOR_LACKS_MODIFIER,
    VENDOR_TABLE_IS_UNUSABLE
};

/* The event's texts last until the next call. */
int vendor_names_find(const char *name, vendor_found_t *found);
int vendor_names_refuse(int result);

int vendor_names_list(papi_emit_fn *emit, void *sink);

/* The plugin's operation. */
void vendor_names_explain_unknown(const papi_host_t *host, const char *name, char *text,
                                  size_t size);

#endif
