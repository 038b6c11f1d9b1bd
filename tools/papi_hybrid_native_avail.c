#include "common/command/events.h"
#include "common/listing/machine_text.h"
#include "common/listing/native_avail.h"

#include <stdlib.h>
#include <string.h>

static const char *chosen_index;

static const option_t options[] = {
    {0, "mic", "N", "List the events of device N, counting from 0, in place of the host's.",
     .text = &chosen_index, .blank_if_missing = true},
    {0}};

static const tool_t tool = {
    "papi_hybrid_native_avail",
    "list the native events of a coprocessor or of the host",
    .description =
        "With --mic, connects to a Xeon Phi card or another attached device, and lists its "
        "hardware "
        "and its events under the names that count them from the host. The cards come first, and "
        "then the devices that the manifest names. Without --mic it is papi_native_avail.",
    .manual = "EXAMPLES\n"
              "  papi_hybrid_native_avail --mic 0 --noumasks\n"
              "  papi_hybrid_native_avail --mic 0 -e micpower:::tot0\n"
              "SEE ALSO\n"
              "papi_native_avail(1), papi_mic_agent(1)",
    .options = options,
    .shared_options = native_options};

/* The component gives its devices as its PMUs. */
static const char *choose_device(const PAPI_component_info_t *mic) {
    int count = 0;
    while (!mic->disabled && count < PAPI_PMU_MAX && mic->pmu_names[count]) count++;
    if (!native_listing_is_json()) printf("Number of Target devices installed: %d\n\n", count);
    if (count == 0)
        tool_fail("--mic has no valid index, since there are 0 devices: %s", mic->disabled_reason);
    char *end;
    long index = strtol(chosen_index, &end, 10);
    if (end == chosen_index || end[strspn(end, " \t\r\n")] || index < 0 || index >= count)
        tool_fail("--mic takes a device's index, from 0 to %d%s%s%s", count - 1,
                  *chosen_index ? ", not '" : "", chosen_index, *chosen_index ? "'" : "");
    return mic->pmu_names[index];
}

static void list_device(void) {
    int component = tool_check(PAPI_get_component_index("mic"), "cannot find the devices");
    const char *device = choose_device(component_info(component));
    if (setenv("PAPI_MIC_LIST", device, 1) != 0) tool_fail("out of memory");
    char prefix[PAPI_MAX_STR_LEN];
    snprintf(prefix, sizeof prefix, "mic:::%s:", device);
    int code;
    PAPI_event_info_t about;
    tool_check(PAPI_event_name_to_code(prefix, &code), "cannot reach the device");
    tool_check(PAPI_get_event_info(code, &about), "cannot describe %s", device);
    if (!native_listing_is_json()) printf("%s: %s\n", device, about.long_descr);
    machine_t machine = machine_from_text(about.note);
    list_native_events(&machine, component, prefix);
}

static void list_host(void) {
    PAPI_disable_component_by_name("mic");
    start_library_for_listing(EVERY_COMPONENT);
    list_native_events(this_machine(), ALL_COMPONENTS, "");
}

int main(int argc, char **argv) {
    tool_begin(&tool, argc, argv);
    if (chosen_index) {
        tool_start_library();
        list_device();
    } else {
        list_host();
    }
    PAPI_shutdown();
    return 0;
}
