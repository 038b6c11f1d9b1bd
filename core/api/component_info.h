/* What programs are told about components. Needs the library's lock. */
#ifndef CORE_API_COMPONENT_INFO_H
#define CORE_API_COMPONENT_INFO_H

#include "components/component.h"

/* Brings the structs that programs hold up to date. Those last as long as the process. */
void component_infos_refresh(void);
/* At shutdown: takes out of them what points into plugins. */
void component_infos_expire(void);

/* How many events a set can take, without multiplexing and with it. */
int component_counters(const struct component *component);
int component_multiplexed_counters(const struct component *component);

#endif
