/* The uncore events of the vendor's tables, each summed over the boxes that count it. */
#ifndef PLUGINS_PERF_EVENT_UNCORE_VENDOR_NAMES_H
#define PLUGINS_PERF_EVENT_UNCORE_VENDOR_NAMES_H

#include "common/perf/vendor_events.h"
#include "perf_event_uncore/events.h"

typedef struct {
    char description[VENDOR_TEXT_SIZE], note[VENDOR_TEXT_SIZE];
} event_texts_t;

/* Returns PAPI_OK, this or a recorded failure. `parts` has room for every box. */
enum { VENDOR_LACKS_NAME = 1 };
int vendor_names_encode(const char *name, parts_t *parts, event_texts_t *texts);

/* Replaces libpfm4's encoding of a name such as skx_unc_imc0::UNC_M_CAS_COUNT:RD with the vendor's,
 * if the table has that event for the box. */
int vendor_names_correct(const char *name, struct part *part);

int vendor_names_list(papi_emit_fn *emit, void *sink);

#endif
