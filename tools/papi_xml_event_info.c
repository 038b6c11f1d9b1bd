#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/command/completion.h"
#include "common/command/diagnosis.h"
#include "common/command/events.h"
#include "common/listing/machine.h"
#include "common/listing/natives.h"
#include "common/listing/presets.h"
#include "common/listing/selection.h"

static struct {
    bool presets, natives, json;
    const char *component;
} chosen;

static const option_t options[] = {
    {'p', "presets", NULL, "Print only presets.", .flag = &chosen.presets},
    {'n', "natives", NULL, "Print only native events.", .flag = &chosen.natives},
    {'c', "component", "INDEX", "Print only the component with this index, or name.",
     .text = &chosen.component, .complete = complete_components},
    JSON_OPTION(&chosen.json),
    {0}};

static const tool_t tool = {
    "papi_xml_event_info",
    "describe the machine and its events in XML",
    "[EVENT]...",
    "Prints the hardware, and for each working component its native events and available presets. "
    "Given EVENTs, it prints only those that can be counted together with them.",
    .manual = "SEE ALSO\n"
              "papi_event_chooser(1), papi_native_avail(1)",
    .options = options,
    .complete_operand = complete_events};

static void print_attribute(const char *name, const char *bytes) {
    json_t *valid = new_text(bytes);
    printf(" %s=\"", name);
    for (const char *text = json_string_value(valid); text && *text; text++) {
        /* XML has no way to write most control characters, nor U+FFFE and U+FFFF. */
        if (strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0) {
            text += 2;
            continue;
        }
        switch (*text) {
        case '&': fputs("&amp;", stdout); break;
        case '<': fputs("&lt;", stdout); break;
        case '>': fputs("&gt;", stdout); break;
        case '"': fputs("&quot;", stdout); break;
        default: putchar(iscntrl((unsigned char)*text) ? ' ' : *text);
        }
    }
    putchar('"');
    json_decref(valid);
}

static void print_number(const char *tag, int value) {
    printf("  <%s value=\"%d\"/>\n", tag, value);
}

static void print_string(const char *tag, const char *text) {
    printf("  <%s", tag);
    print_attribute("string", text);
    puts("/>");
}

static void print_hardware(const PAPI_hw_info_t *cpu) {
    puts("<hardware>");
    print_string("vendor", cpu->vendor_string);
    print_number("vendorCode", cpu->vendor);
    print_string("model", cpu->model_string);
    print_number("modelCode", cpu->model);
    printf("  <cpuRevision value=\"%f\"/>\n  <cpuID>\n    <family value=\"%d\"/>\n"
           "    <model value=\"%d\"/>\n    <stepping value=\"%d\"/>\n  </cpuID>\n",
           cpu->revision, cpu->cpuid_family, cpu->cpuid_model, cpu->cpuid_stepping);
    print_number("cpuMaxMegahertz", cpu->cpu_max_mhz);
    print_number("cpuMinMegahertz", cpu->cpu_min_mhz);
    print_number("threads", cpu->threads);
    print_number("cores", cpu->cores);
    print_number("sockets", cpu->sockets);
    print_number("nodes", cpu->nnodes);
    print_number("cpuPerNode", cpu->ncpu);
    print_number("totalCPUs", cpu->totalcpus);
    puts("</hardware>");
}

static void print_event(const native_event_t *event, void *next_index) {
    printf("    <event index=\"%d\"", (*(int *)next_index)++);
    print_attribute("name", event->info->symbol);
    print_attribute("desc", event->info->long_descr);
    puts(">");
    for (size_t i = 0; i < event->mask_count; i++) {
        printf("        <modifier");
        print_attribute("name", event->masks[i].name);
        print_attribute("desc", event->masks[i].full_description);
        puts("> </modifier>");
    }
    puts("    </event>");
}

static void append_preset(const native_event_t *event, void *array) {
    put_preset(array, NULL, event->info);
}

static void visit_presets(int component, native_visitor_fn *visit, void *context) {
    FOR_EACH_EVENT(event, preset_events()) {
        if (event.info.count && event.info.component_index == component &&
            (!selection.only_usable || is_usable(event.code)))
            visit(&(native_event_t){.info = &event.info}, context);
    }
}

static void print_component(int component) {
    printf("<component index=\"%d\" type=\"%s\"", component,
           component == CPU_COMPONENT ? "CPU" : "Unknown");
    print_attribute("id", papillon_component_name(component));
    puts(">");
    if (chosen.natives) {
        puts("  <eventset type=\"NATIVE\">");
        visit_natives(component, "", print_event, &(int){0});
        puts("  </eventset>");
    }
    if (chosen.presets) {
        puts("  <eventset type=\"PRESET\">");
        visit_presets(component, print_event, &(int){0});
        puts("  </eventset>");
    }
    puts("</component>");
}

static int component_called(const char *text) {
    char *end;
    long index = strtol(text, &end, 10);
    if (end == text || *end) index = tool_check(PAPI_get_component_index(text), "-c %s", text);
    if (index < 0 || index >= PAPI_num_components())
        tool_usage("-c takes an index from 0 to %d, not %s", PAPI_num_components() - 1, text);
    const PAPI_component_info_t *info = component_info((int)index);
    if (info->disabled) tool_fail("%s is disabled: %s", info->name, info->disabled_reason);
    return (int)index;
}

int main(int argc, char **argv) {
    char **names = tool_begin(&tool, argc, argv);
    if (!chosen.presets && !chosen.natives) chosen.presets = chosen.natives = true;
    start_library_for_listing(ONLY_THE_CPU);
    /* No other component's events fit in a set with the given ones. */
    int only = select_companions_of(names);
    if (chosen.component) only = component_called(chosen.component);

    json_t *document = chosen.json ? begin_listing(true, NULL, this_machine()) : NULL;
    json_t *events = document ? put_array(document, "events") : NULL;
    if (!document) {
        puts("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<eventinfo>");
        print_hardware(&this_machine()->hardware);
    }
    for (int i = 0; i < PAPI_num_components(); i++) {
        if ((only >= 0 && only != i) || component_info(i)->disabled) continue;
        if (!events) print_component(i);
        if (events && chosen.natives) visit_natives(i, "", append_native, events);
        if (events && chosen.presets) visit_presets(i, append_preset, events);
    }
    if (document)
        print_document(document, stdout);
    else
        puts("</eventinfo>");
    return 0;
}
