#include "common/energy_zones/zones.h"

#include "common/package_energy.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* AMD's zones have this name too. The intel-rapl-mmio zones repeat the packages. */
#define ZONES "/sys/class/powercap/intel-rapl:"

static const struct {
    const char *name, *subject;
} KINDS[] = {[ZONE_PACKAGE] = {"package", "package"},
             [ZONE_CORES] = {"core", "the cores of package"},
             [ZONE_UNCORE] = {"uncore", "the graphics of package"},
             [ZONE_DRAM] = {"dram", "the memory of package"},
             [ZONE_PLATFORM] = {"psys", "the whole platform, as seen by package"},
             [ZONE_OTHER] = {"", "a part of package"}};

static enum zone_kind kind_named(const char *name) {
    enum zone_kind kind = 0;
    while (strncmp(name, KINDS[kind].name, strlen(KINDS[kind].name)) != 0) kind++;
    return kind;
}

enum { WITH_DIE = 2 };

/* A folder's number is only the order in which the kernel found it: the name has the package.
 * Returns how many of the two numbers the name has. */
static int parse_top_name(const char *name, unsigned *package, unsigned *die) {
    return sscanf(name, "%*[a-z]-%9u-die-%9u", package, die);
}

struct die {
    unsigned package, number;
    bool is_lowest;
};

static void compare_die(const char *folder, void *context) {
    struct die *die = context;
    char name[64];
    unsigned package, number;
    papi_files_first_line(name, sizeof name, "%s/name", folder);
    if (parse_top_name(name, &package, &number) == WITH_DIE && package == die->package &&
        number < die->number)
        die->is_lowest = false;
}

/* Returns false for a zone that is of no package, or repeats another. */
static bool find_package(const char *top_name, struct zone *zone) {
    struct die die = {.is_lowest = true};
    int parts = parse_top_name(top_name, &die.package, &die.number);
    snprintf(zone->package, sizeof zone->package, "%u", die.package);
    if (parts != WITH_DIE) return parts > 0 || strcmp(top_name, "psys") == 0;
    if (dies_share_an_energy_meter())
        papi_files_each_path(ZONES "*", compare_die, &die);
    else
        snprintf(zone->package, sizeof zone->package, "%u_DIE%u", die.package, die.number);
    return die.is_lowest;
}

struct visitor {
    void (*add_events)(const struct zone *zone);
};

static void visit_zone(const char *folder, void *visitor) {
    struct zone zone = {.folder = folder, .subzone = -1};
    unsigned top;
    char text[64];
    if (sscanf(folder, ZONES "%9u:%9d", &top, &zone.subzone) < 1 ||
        !find_package(papi_files_first_line(text, sizeof text, ZONES "%u/name", top), &zone))
        return;
    zone.kind = kind_named(papi_files_first_line(text, sizeof text, "%s/name", folder));
    snprintf(zone.subject, sizeof zone.subject, "%s %s", KINDS[zone.kind].subject, zone.package);
    papi_files_first_line(text, sizeof text, "%s/max_energy_range_uj", folder);
    zone.range = strtoull(text, NULL, 10);
    ((struct visitor *)visitor)->add_events(&zone);
}

int zones_init(const papi_host_t *host, papi_capabilities_t *capabilities,
               void (*add_events)(const struct zone *zone)) {
    papi_files_each_path(ZONES "*", visit_zone, &(struct visitor){add_events});
    return papi_files_finish(
        host, capabilities,
        "there is no RAPL zone in /sys/class/powercap; on Intel or AMD hardware, `modprobe "
        "intel_rapl_msr` adds them, but virtual machines and containers seldom have any",
        "run as root, or have an administrator run `chmod o+r " ZONES "*/energy_uj`");
}

void zone_add_event(const struct zone *zone, const char *place, const char *file,
                    papi_file_event_t event) {
    char name[128], description[512], path[PATH_MAX];
    bool is_energy = event.event.kind == PAPI_KIND_COUNTER;
    if (is_energy && !zone->range) return; /* its first wrap would give a wrong number */
    snprintf(name, sizeof name, "%s:%s", event.event.name, place);
    snprintf(description, sizeof description, "%s of %s.%s", event.event.description, zone->subject,
             is_energy && zone->kind == ZONE_CORES ? " On AMD it covers one core only." : "");
    snprintf(path, sizeof path, "%s/%s", zone->folder, file);
    event.event.name = name;
    event.event.description = description;
    event.event.wrap = is_energy ? zone->range : 0;
    event.path = path;
    papi_files_add(&event);
}
