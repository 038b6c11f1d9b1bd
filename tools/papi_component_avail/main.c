#include <string.h>
#include <sys/param.h>

#include "check_config.h"
#include "common/command/diagnosis.h"
#include "common/command/events.h"
#include "common/command/text.h"
#include "common/listing/machine.h"

static struct { bool detail, check_config, json; } chosen;

static const option_t options[] = {
    {'d', "detail", NULL, "Show each component's version and more.", .flag = &chosen.detail},
    {0, "check-config", NULL,
     "Print the merged manifest, with the file and line that each value comes from. Fails if there "
     "is a mistake in it.",
     .flag = &chosen.check_config},
    JSON_OPTION(&chosen.json),
    {0}};

static const tool_t tool = {
    "papi_component_avail", "list the components, and why any of them does not work",
    .description = "Lists the components of the manifest, each disabled one with its reason. Then "
                   "come the working ones with their numbers of events, and what limits them here.",
    .manual = "ENVIRONMENT\n"
              "PAPI_MANIFEST_PATH names more manifest files or folders, separated by colons. "
              "PAPI_DISABLE_COMPONENTS names components to switch off.\n"
              "EXAMPLES\n"
              "  PAPI_MANIFEST_PATH=~/my-plugin papi_component_avail --check-config\n"
              "SEE ALSO\n"
              "papi_avail(1), papi_native_avail(1)",
    .options = options};

enum { MARGIN = 32 };

#define INDENTED(format, ...) printf("%*s" format, MARGIN, "", __VA_ARGS__)

static void print_name(const PAPI_component_info_t *info) {
    printf("Name:   %-23s %s\n", info->name, info->description);
}

static void print_listed(const PAPI_component_info_t *info) {
    print_name(info);
    if (info->disabled)
        printf("   \\-> Disabled: %s\n", info->disabled_reason);
    else if (info->partially_disabled)
        printf("   \\-> Partially disabled: %s\n", info->partially_disabled_reason);
    if (!chosen.detail) return;
    INDENTED("Version:\t\t\t%s\n", info->version);
    INDENTED("Number of native events:\t%d\n", info->num_native_events);
    INDENTED("Number of preset events:\t%d\n\n", info->num_preset_events);
}

/* A component with no limit of its own gives the size of a set. Without masks it has no more events
 * than it lists. */
static int counters_of(const PAPI_component_info_t *info) {
    bool lists_all = info->CmpIdx != CPU_COMPONENT && !info->cntr_umasks;
    return lists_all ? MIN(info->num_cntrs, info->num_native_events) : info->num_cntrs;
}

static void print_active(const PAPI_component_info_t *info) {
    print_name(info);
    INDENTED("Native: %d, Preset: %d, Counters: %d\n", info->num_native_events,
             info->num_preset_events, counters_of(info));
    if (info->pmu_names[0]) {
        INDENTED("PMUs supported: %s", info->pmu_names[0]);
        for (int i = 1; i < PAPI_PMU_MAX && info->pmu_names[i]; i++)
            printf(", %s", info->pmu_names[i]);
        putchar('\n');
    }
    if (chosen.detail) {
        INDENTED("Version:\t\t\t%s\n", info->version);
        INDENTED("Fast counter read:\t\t%d\n", info->fast_counter_read);
    }
    putchar('\n');
}

static bool only_repeats_the_reason(int component) {
    if (!component_info(component)->disabled) return false;
    const char *newline = strchr(diagnosis_of(component), '\n');
    return !newline || !newline[1];
}

static void print_components(void) {
    /* Scripts look for this heading, although nothing is compiled in. */
    puts("Compiled-in components:");
    for (int i = 0; i < PAPI_num_components(); i++) print_listed(component_info(i));
    puts("\nActive components:");
    for (int i = 0; i < PAPI_num_components(); i++)
        if (!component_info(i)->disabled) print_active(component_info(i));
    print_rule('-', PAGE_WIDTH);
    for (int i = 0; i < PAPI_num_components(); i++)
        if (!only_repeats_the_reason(i)) print_diagnosis(stdout, i);
}

static void put_component(json_t *object, int component) {
    const PAPI_component_info_t *info = component_info(component);
    put_integer(object, "index", component);
    put_text(object, "name", info->name);
    put_text(object, "description", info->description);
    put_text(object, "version", info->version);
    put_flag(object, "active", !info->disabled);
    put_text(object, "reason", info->disabled ? info->disabled_reason : NULL);
    put_text(object, "limitation",
             info->partially_disabled ? info->partially_disabled_reason : NULL);
    put_text(object, "diagnosis", diagnosis_of(component));
    put_integer(object, "native_events", info->num_native_events);
    put_integer(object, "preset_events", info->num_preset_events);
    put_integer(object, "counters", counters_of(info));
    json_t *pmus = put_array(object, "pmus");
    for (int i = 0; i < PAPI_PMU_MAX && info->pmu_names[i]; i++)
        put_text(pmus, NULL, info->pmu_names[i]);
}

static void list_components(void) {
    start_library_for_listing(EVERY_COMPONENT);
    json_t *document = begin_listing(chosen.json, "Available components and hardware information.",
                                     this_machine());
    if (!document) {
        print_components();
        return;
    }
    json_t *components = put_array(document, "components");
    for (int i = 0; i < PAPI_num_components(); i++) put_component(put_object(components, NULL), i);
    print_document(document, stdout);
}

int main(int argc, char **argv) {
    tool_begin(&tool, argc, argv);
    if (chosen.check_config)
        check_config(chosen.json);
    else
        list_components();
    return 0;
}
