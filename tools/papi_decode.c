#include "common/command/csv.h"
#include "common/command/diagnosis.h"
#include "common/command/events.h"
#include "common/listing/presets.h"

static struct { bool only_available, json; } chosen;

static const option_t options[] = {{'a', "avail", NULL,
                                    "Print only the presets that are available.",
                                    .flag = &chosen.only_available},
                                   JSON_OPTION(&chosen.json),
                                   {0}};

static const tool_t tool = {
    "papi_decode", "print the presets' definitions as CSV",
    .description = "Prints a line of comma-separated values for each preset: its name, how it is "
                   "derived, its formula, two descriptions, a note, and then its native events.",
    .manual = "Text that a spreadsheet would take for a formula gains a leading apostrophe.\n"
              "SEE ALSO\n"
              "papi_avail(1)",
    .options = options};

static void print_record(const PAPI_event_info_t *event) {
    fputs(event->symbol, stdout);
    print_csv_text(stdout, event->derived);
    print_csv_text(stdout, event->postfix);
    print_quoted_csv_text(stdout, event->short_descr);
    print_quoted_csv_text(stdout, event->long_descr);
    print_quoted_csv_text(stdout, event->note);
    for (unsigned i = 0; i < term_count(event); i++) print_csv_text(stdout, event->name[i]);
    putchar('\n');
}

int main(int argc, char **argv) {
    tool_begin(&tool, argc, argv);
    tool_start_library();
    json_t *document = chosen.json ? new_document() : NULL;
    json_t *events = document ? put_array(document, "events") : NULL;
    if (!document) puts("name,derived,postfix,short_descr,long_descr,note,[native,...]\n");
    FOR_EACH_EVENT(event, preset_events()) {
        if (chosen.only_available && !event.info.count) continue;
        if (events)
            put_preset(events, NULL, &event.info);
        else
            print_record(&event.info);
    }
    if (document) print_document(document, stdout);
    if (chosen.only_available && little_can_be_counted()) print_diagnosis(stderr, CPU_COMPONENT);
    return 0;
}
