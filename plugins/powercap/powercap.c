/* Energy and power limits, named after the files of /sys/class/powercap. */
#include "common/energy_zones/zones.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *file, *units, *description;
} FILES[] = {
    {"ENERGY_UJ", "energy_uj", "uJ", "Energy use"},
    {"MAX_ENERGY_RANGE_UJ", "max_energy_range_uj", "uJ", "Range of the energy counter"},
    {"MAX_POWER_A_UW", "constraint_0_max_power_uw", "uW", "Highest long-term power limit"},
    {"POWER_LIMIT_A_UW", "constraint_0_power_limit_uw", "uW", "Long-term power limit"},
    {"TIME_WINDOW_A_US", "constraint_0_time_window_us", "us", "Window of the long-term limit"},
    {"MAX_POWER_B_UW", "constraint_1_max_power_uw", "uW", "Highest short-term power limit"},
    {"POWER_LIMIT_B_UW", "constraint_1_power_limit_uw", "uW", "Short-term power limit"},
    {"TIME_WINDOW_B", "constraint_1_time_window_us", "us", "Window of the short-term limit"},
    {"ENABLED", "enabled", NULL, "State, 1 for on, of the limits"}};

static void add_events(const struct zone *zone) {
    char place[64];
    int length = snprintf(place, sizeof place, "%s%s",
                          zone->kind == ZONE_PLATFORM ? "PSYS" : "ZONE", zone->package);
    if (zone->subzone >= 0)
        snprintf(place + length, sizeof place - (size_t)length, "_SUBZONE%d", zone->subzone);
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) {
        papi_event_t event = {.name = FILES[i].name,
                              .description = FILES[i].description,
                              .units = FILES[i].units,
                              .kind = i == 0 ? PAPI_KIND_COUNTER : PAPI_KIND_GAUGE,
                              .data_type = PAPI_DATATYPE_UINT64};
        int writable = strstr(event.name, "LIMIT") != NULL;
        zone_add_event(zone, place, FILES[i].file,
                       (papi_file_event_t){.event = event, .writable = writable});
    }
}

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    return zones_init(host, capabilities, add_events);
}

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, PAPI_FILES_OPERATIONS, .init = init};
