#include <string.h>

#include "common/ascii.h"
#include "common/command/completion.h"
#include "common/command/diagnosis.h"
#include "common/command/events.h"
#include "common/command/text.h"
#include "common/listing/machine.h"
#include "common/listing/natives.h"
#include "common/listing/presets.h"
#include "common/listing/selection.h"

enum { RULE_WIDTH = 73 };

static bool json;
static const option_t options[] = {JSON_OPTION(&json), {0}};

static void complete_operand(const char *begun) {
    offer("PRESET", begun);
    offer("NATIVE", begun);
    complete_events(begun);
}

static const tool_t tool = {
    "papi_event_chooser",
    "list the events that can be counted together with given ones",
    "PRESET|NATIVE [EVENT]...",
    "Puts the EVENTs in an event set, and lists each preset or native event that can still be "
    "added to it without multiplexing. Each is tried on its own.",
    .manual = "EXAMPLES\n"
              "  papi_event_chooser PRESET PAPI_TOT_CYC PAPI_L1_DCM\n"
              "SEE ALSO\n"
              "papi_avail(1), papi_native_avail(1)",
    .options = options,
    .complete_operand = complete_operand};

static size_t list_presets(json_t *events) {
    size_t count = 0;
    if (!events) print_preset_heading(false);
    FOR_EACH_EVENT(event, preset_events()) {
        if (!event.info.count || !is_usable(event.code)) continue;
        count++;
        if (events)
            put_preset(events, NULL, &event.info);
        else
            print_preset_row(&event.info, false);
    }
    return count;
}

static void print_native(const native_event_t *event, void *context) {
    (void)context;
    printf("%s\t%#x\n |%s|\n", event->info->symbol, event->info->event_code,
           event->info->long_descr);
    for (size_t i = 0; i < event->mask_count; i++) {
        const native_mask_t *mask = &event->masks[i];
        printf("    %#x%s  |%s|\n", mask->code, strchrnul(mask->name, ':'), mask->description);
    }
    print_rule('-', RULE_WIDTH);
}

int main(int argc, char **argv) {
    char **operands = tool_begin(&tool, argc, argv);
    bool presets = *operands && ascii_equal(*operands, "PRESET");
    if (!presets && !(*operands && ascii_equal(*operands, "NATIVE")))
        tool_usage("the first argument must be PRESET or NATIVE");
    start_library_for_listing(ONLY_THE_CPU);
    selection.only_usable = true;
    int component = select_companions_of(operands + 1);
    if (component < 0) component = CPU_COMPONENT;

    json_t *document =
        begin_listing(json, "Event Chooser: Available events which can be added with given events.",
                      this_machine());
    json_t *events = document ? put_array(document, "events") : NULL;
    size_t count =
        presets ? list_presets(events)
                : visit_natives(component, "", events ? append_native : print_native, events);
    if (document) {
        print_document(document, stdout);
    } else {
        print_rule('-', RULE_WIDTH);
        printf("Total events reported: %zu\n", count);
    }
    if (count == 0 && little_can_be_counted()) print_diagnosis(stderr, component);
    return 0;
}
