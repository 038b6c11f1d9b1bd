/* What differs in the binary interface of PAPI 7.0 and 7.1, which are alike. */
#ifndef CORE_COMPAT_SONAMES_LAYOUT_7_0_H
#define CORE_COMPAT_SONAMES_LAYOUT_7_0_H

#include <papi.h>

int modifier_from_7_0(int modifier);

/* Writes no more than the older, shorter struct. */
void event_info_to_7_0(const PAPI_event_info_t *info, void *old_info);

/* Brings the component's copy in the older layout up to date, and returns it. A copy never moves.
 * Returns NULL for a NULL `info`, and when memory runs out. */
const void *component_info_to_7_0(const PAPI_component_info_t *info);

/* Brings every copy up to date, with the infos that `current` gives. */
void refresh_component_infos_7_0(const PAPI_component_info_t *current(int component));

#endif
