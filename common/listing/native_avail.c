#include "common/listing/native_avail.h"

#include <stdlib.h>
#include <string.h>

#include "common/ascii.h"
#include "common/command/completion.h"
#include "common/command/diagnosis.h"
#include "common/command/events.h"
#include "common/command/text.h"
#include "common/event_tables/names.h"
#include "common/listing/one_event.h"
#include "common/listing/selection.h"

enum { TEXT_WIDTH = 66 };

static struct {
    bool json, itanium_feature;
    const char *event;
} chosen;

#define ITANIUM_OPTION(name, feature)                                                              \
    {                                                                                              \
        0, name, NULL, "List only events with Itanium's " feature ": there are none.",             \
            .flag = &chosen.itanium_feature                                                        \
    }

const option_t native_options[] = {
    {'e', "event", "EVENT", "Describe one event, and say why if it cannot be counted.",
     .text = &chosen.event, .complete = complete_events},
    SELECTION_OPTIONS,
    {'c', "check", NULL, "Try each event and mask, and mark with <NA> those that do not open.",
     .flag = &selection.checks},
    {0, "noqual", NULL, "Leave out masks and modifiers.", .flag = &selection.no_masks},
    {0, "noumasks", NULL, "The same as --noqual.", .flag = &selection.no_masks},
    JSON_OPTION(&chosen.json),
    {'d', "detail", .help = "No effect: the listing always has all details."},
    {0, "nogroups", .help = "No effect: no component has fixed groups of events."},
    ITANIUM_OPTION("darr", "data address ranges"),
    ITANIUM_OPTION("dear", "data address registers"),
    ITANIUM_OPTION("iarr", "instruction address ranges"),
    ITANIUM_OPTION("iear", "instruction address registers"),
    ITANIUM_OPTION("opcm", "opcode matching"),
    {0}};

bool native_listing_is_json(void) { return chosen.json; }
const char *native_listing_event(void) { return chosen.event; }

static void print_boxed(const char *label, const char *text) {
    for (; *text; label = "") {
        const char *line = text;
        int length = next_line(&text, TEXT_WIDTH);
        printf("|%12s%-*.*s|\n", label, TEXT_WIDTH, length, line);
    }
}

static char open_topic[VENDOR_TOPIC_SIZE];

static void print_heading(const native_event_t *event) {
    char topic[VENDOR_TOPIC_SIZE];
    vendor_topic_in(event->info->long_descr, topic);
    if (strcmp(topic, open_topic) == 0) return;
    memcpy(open_topic, topic, sizeof topic);
    printf(" %s%s\n", *topic ? "Topic: " : "Other events", topic);
    print_rule('-', PAGE_WIDTH);
}

void print_native_event(const native_event_t *event, void *context) {
    (void)context;
    print_heading(event);
    printf("| %-73s%4s|\n", event->info->symbol, event->usable ? "" : "<NA>");
    print_boxed("", event->info->long_descr);
    print_boxed("Units: ", event->info->units);
    print_boxed("Note: ", event->info->note);
    for (size_t i = 0; i < event->mask_count; i++) {
        printf("|     %-69s%4s|\n", event->masks[i].suffix, event->masks[i].usable ? "" : "<NA>");
        print_boxed("", event->masks[i].description);
    }
    print_rule('-', PAGE_WIDTH);
}

static size_t list_component(int component, const char *prefix, json_t *events) {
    const PAPI_component_info_t *info = component_info(component);
    if (info->disabled) return 0;
    if (!events) {
        print_rule('=', PAGE_WIDTH - 1);
        printf(" Native Events in Component: %s\n", info->name);
        print_rule('=', PAGE_WIDTH - 1);
    }
    *open_topic = '\0';
    if (chosen.itanium_feature) return 0;
    return visit_natives(component, prefix, events ? append_native : print_native_event, events);
}

static void explain_empty_search(void) {
    for (int i = 0; selection.included.count && i < PAPI_num_components(); i++) {
        const PAPI_component_info_t *info = component_info(i);
        char *prefix = tool_format("%s:::", info->name);
        if (info->disabled && is_included(prefix, ""))
            tool_warn("%s has no events here: %s", info->name, info->disabled_reason);
        free(prefix);
    }
}

static void list_components(int component, const char *prefix, json_t *document) {
    json_t *events = document ? put_array(document, "events") : NULL;
    size_t total = 0;
    for (int i = 0; i < PAPI_num_components(); i++)
        if (component == ALL_COMPONENTS || component == i)
            total += list_component(i, prefix, events);
    if (!document) printf("\nTotal events reported: %zu\n", total);
    if (component != ALL_COMPONENTS) return;
    if (total == 0) explain_empty_search();
    if (document)
        put_text(document, "diagnosis", diagnosis_of(CPU_COMPONENT));
    else if (little_can_be_counted() || selection.checks || selection.only_usable)
        print_diagnosis(stderr, CPU_COMPONENT);
}

void list_native_events(const machine_t *machine, int component, const char *prefix) {
    PAPI_event_info_t event;
    if (chosen.event) {
        bool is_whole = ascii_after(chosen.event, prefix);
        char *name = tool_format("%s%s", is_whole ? "" : prefix, chosen.event);
        event = event_named(name);
        free(name);
    }
    json_t *document =
        begin_listing(chosen.json, "Available native events and hardware information.", machine);
    if (chosen.event)
        show_event(&event, IN_COLUMNS, document);
    else
        list_components(component, prefix, document);
    if (document) print_document(document, stdout);
}
