/* What each preset means, whatever the CPU. How a CPU counts it is data: see presets.h. */
#ifndef CORE_EVENTS_PRESET_NAMES_H
#define CORE_EVENTS_PRESET_NAMES_H

#include <papi.h>

enum { PRESET_COUNT = PAPI_END_idx };

struct preset_name {
    const char *symbol;
    unsigned categories; /* PAPI_PRESET_BIT_* */
    const char *label;
    const char *description;
};

extern const struct preset_name preset_names[PRESET_COUNT];

/* Ignores letter case. Returns -1 for a name that is no preset. */
int preset_index_of(const char *name);

#endif
