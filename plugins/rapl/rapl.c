/* Energy under the names of the RAPL registers, read from powercap so that no MSR is needed. */
#include "common/energy_zones/zones.h"

#include <stdio.h>

static const char *const DOMAINS[] = {[ZONE_PACKAGE] = "PACKAGE",
                                      [ZONE_CORES] = "PP0",
                                      [ZONE_UNCORE] = "PP1",
                                      [ZONE_DRAM] = "DRAM",
                                      [ZONE_PLATFORM] = "PSYS"};

static void add_energy(const struct zone *zone, const char *place) {
    char name[32];
    papi_file_event_t energy = {.event = {.name = name,
                                          .description = "Energy use",
                                          .units = "nJ",
                                          .data_type = PAPI_DATATYPE_UINT64},
                                .multiplier = 1000};
    snprintf(name, sizeof name, "%s_ENERGY", DOMAINS[zone->kind]);
    zone_add_event(zone, place, "energy_uj", energy);

    /* The range is that of a 32-bit register, which gives the nanojoules in one of its steps. */
    energy.divisor = (uint32_t)((zone->range * 1000 + UINT32_MAX / 2) / UINT32_MAX);
    energy.event.description = "Steps of the energy register";
    energy.event.units = NULL;
    snprintf(name, sizeof name, "%s_ENERGY_CNT", DOMAINS[zone->kind]);
    if (energy.divisor) zone_add_event(zone, place, "energy_uj", energy);
}

static void add_watts(const struct zone *zone, const char *place, const char *file,
                      const char *name, const char *description) {
    papi_event_t event = {.name = name,
                          .description = description,
                          .units = "W",
                          .kind = PAPI_KIND_GAUGE,
                          .data_type = PAPI_DATATYPE_FP64};
    zone_add_event(zone, place, file, (papi_file_event_t){.event = event, .divisor = 1000000});
}

static void add_events(const struct zone *zone) {
    if (zone->kind == ZONE_OTHER) return;
    char place[64];
    snprintf(place, sizeof place, "PACKAGE%s", zone->package);
    add_energy(zone, place);
    if (zone->kind != ZONE_PACKAGE) return;
    add_watts(zone, place, "constraint_0_max_power_uw", "THERMAL_SPEC", "Thermal design power");
    add_watts(zone, place, "constraint_1_max_power_uw", "MAXIMUM_POWER", "Highest rated power");
}

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    return zones_init(host, capabilities, add_events);
}

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, PAPI_FILES_OPERATIONS, .init = init};
