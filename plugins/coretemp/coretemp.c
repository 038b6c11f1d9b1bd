/* The sensors of /sys/class/hwmon: temperatures, voltages, currents, fans, power and energy. */
#include <papi_plugin_files.h>
#include <stdio.h>
#include <string.h>

#define HWMON "/sys/class/hwmon/"

/* Values are the kernel's integers, as PAPI's are; `scale` turns them into `units`. */
static const struct sensor_type {
    const char *prefix, *quantity, *units;
    double scale;
    int kind;
} TYPES[] = {{"temp", "Temperature in thousandths of a degree", "degrees C", 1e-3, PAPI_KIND_GAUGE},
             {"in", "Voltage in millivolts", "V", 1e-3, PAPI_KIND_GAUGE},
             {"curr", "Current in milliamperes", "A", 1e-3, PAPI_KIND_GAUGE},
             {"fan", "Fan speed", "RPM", 1, PAPI_KIND_GAUGE},
             {"power", "Power in microwatts", "W", 1e-6, PAPI_KIND_GAUGE},
             {"energy", "Energy in microjoules", "J", 1e-6, PAPI_KIND_COUNTER}};

static void add_sensor(const char *path, void *context) {
    const struct sensor_type *type = context;
    const char *chip = path + strlen(HWMON), *file = strrchr(path, '/') + 1;
    char name[2 * NAME_MAX + 2], description[512], driver[64], label[128];
    papi_files_first_line(driver, sizeof driver, "%.*sname", (int)(file - path), path);
    papi_files_first_line(label, sizeof label, "%.*s_label", (int)(strrchr(file, '_') - path),
                          path);
    snprintf(name, sizeof name, "%.*s:%s", (int)strcspn(chip, "/"), chip, file);
    snprintf(description, sizeof description, "%s, from %s%s%s.", type->quantity,
             *driver ? driver : "a chip with no name", *label ? ": " : "", label);
    papi_event_t event = {.name = name,
                          .description = description,
                          .units = type->units,
                          .scale = type->scale,
                          .kind = type->kind};
    papi_files_add(&(papi_file_event_t){.event = event, .path = path});
}

static void add_chip(const char *folder, __attribute__((unused)) void *context) {
    for (size_t i = 0; i < sizeof TYPES / sizeof *TYPES; i++) {
        char pattern[PATH_MAX];
        /* Some drivers, such as the ACPI power meter's, keep their files in device/. */
        snprintf(pattern, sizeof pattern, "%s/{,device/}%s[0-9]*_{input,average}", folder,
                 TYPES[i].prefix);
        papi_files_each_path(pattern, add_sensor, (void *)&TYPES[i]);
    }
}

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    papi_files_each_path(HWMON "hwmon*", add_chip, NULL);
    return papi_files_finish(host, capabilities,
                             "there is no sensor in /sys/class/hwmon; `modprobe coretemp` (Intel) "
                             "or `modprobe k10temp` (AMD) adds the CPU's, but virtual machines "
                             "seldom have any",
                             "run as root, or have an administrator run `chmod o+r` on that file");
}

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, PAPI_FILES_OPERATIONS, .init = init};
