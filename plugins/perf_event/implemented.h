#ifndef PLUGINS_PERF_EVENT_IMPLEMENTED_H
#define PLUGINS_PERF_EVENT_IMPLEMENTED_H

#include "common/perf/code.h"

/* An Arm PMU opens any event and counts 0 for one that it lacks, as in an emulator or behind a
 * hypervisor's filter. For the architecture's common events, sysfs tells which those are. */
bool is_known_to_be_unimplemented(const perf_code_t *code);

#endif
