/* The power sensors of a Xeon Phi card, read on the card itself. */
#include <papi_plugin_files.h>
#include <stdio.h>

#define SENSORS "/sys/class/micras/power"

struct named {
    const char *name, *description;
};

/* In the order of the file's lines: seven with a power, then three rails. */
static const struct named POWERS[] = {{"tot0", "Total power, averaged over time window 0."},
                                      {"tot1", "Total power, averaged over time window 1."},
                                      {"inst", "Total power at this instant."},
                                      {"imax", "Highest instantaneous power."},
                                      {"pcie", "Power through the PCI Express slot."},
                                      {"c2x3", "Power through the 2x3 connector."},
                                      {"c2x4", "Power through the 2x4 connector."}};
static const struct named RAILS[] = {{"vccp", "core"}, {"vddg", "uncore"}, {"vddq", "memory"}};
static const struct named RAIL_COLUMNS[] = {
    {"pwr", "Power"}, {"cur", "Current"}, {"volt", "Voltage"}};
static const char *const UNITS[] = {"uW", "uA", "uV"};

static void add(const char *name, const char *description, unsigned line, unsigned column) {
    papi_event_t event = {
        .name = name, .description = description, .units = UNITS[column], .kind = PAPI_KIND_GAUGE};
    papi_files_add(
        &(papi_file_event_t){.event = event, .path = SENSORS, .line = line, .column = column});
}

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    unsigned line = 0;
    for (; line < sizeof POWERS / sizeof *POWERS; line++)
        add(POWERS[line].name, POWERS[line].description, line, 0);
    for (size_t rail = 0; rail < sizeof RAILS / sizeof *RAILS; rail++, line++)
        for (unsigned column = 0; column < sizeof UNITS / sizeof *UNITS; column++) {
            char name[16], description[64];
            snprintf(name, sizeof name, "%s:%s", RAILS[rail].name, RAIL_COLUMNS[column].name);
            snprintf(description, sizeof description, "%s of the %s rail.",
                     RAIL_COLUMNS[column].description, RAILS[rail].description);
            add(name, description, line, column);
        }
    return papi_files_finish(host, capabilities,
                             "there are no readings in " SENSORS
                             ", which only a Xeon Phi card has; from its host, count "
                             "mic:::mic0:micpower:::tot0 and the like",
                             "log in to the card as root, or run `chmod o+r " SENSORS "` there");
}

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, PAPI_FILES_OPERATIONS, .init = init};
