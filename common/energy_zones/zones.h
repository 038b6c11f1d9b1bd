/* The kernel's RAPL zones, which the powercap and rapl plugins give different names. */
#ifndef COMMON_ENERGY_ZONES_ZONES_H
#define COMMON_ENERGY_ZONES_ZONES_H

#include <papi_plugin_files.h>

enum zone_kind { ZONE_PACKAGE, ZONE_CORES, ZONE_UNCORE, ZONE_DRAM, ZONE_PLATFORM, ZONE_OTHER };

struct zone {
    const char *folder;
    enum zone_kind kind;
    char package[32]; /* its number, as in "1", or "1_DIE0" where each die has a zone */
    int subzone;      /* -1 for a zone at the top */
    char subject[96]; /* in words: "the memory of package 1" */
    uint64_t range;   /* the microjoules at which its energy wraps; 0 if unknown */
};

/* A plugin's init: calls `add_events` for each zone. */
int zones_init(const papi_host_t *host, papi_capabilities_t *capabilities,
               void (*add_events)(const struct zone *zone));

/* Adds the event in the zone's `file` as NAME:`place`, described as DESCRIPTION of the zone. A
 * counter is taken for the zone's energy. */
void zone_add_event(const struct zone *zone, const char *place, const char *file,
                    papi_file_event_t event);

#endif
