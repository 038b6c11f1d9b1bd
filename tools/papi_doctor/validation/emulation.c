#include "papi_doctor/validation/emulation.h"

#include <glob.h>
#include <papi.h>
#include <string.h>

#define ARM_EVENTS "/sys/bus/event_source/devices/armv[89]*/events/"

static bool exists(const char *pattern) {
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0) return false;
    globfree(&found);
    return true;
}

bool pmu_is_emulated(void) {
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    if (hardware && strncmp(hardware->model_string, "Emulated ", 9) == 0) return true;
    /* Every real Arm PMU has the cache events. */
    return exists(ARM_EVENTS "inst_retired") && !exists(ARM_EVENTS "l1d_cache");
}
