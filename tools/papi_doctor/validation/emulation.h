#ifndef TOOLS_PAPI_DOCTOR_VALIDATION_EMULATION_H
#define TOOLS_PAPI_DOCTOR_VALIDATION_EMULATION_H

#include <stdbool.h>

/* Whether this is one of the guests in docs/guest.md, or another of QEMU's Arm CPUs. They accept
 * any event, but only their instructions and cycles depend on the work. */
bool pmu_is_emulated(void);

#endif
