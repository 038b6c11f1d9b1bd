#include "common/command/completion.h"
#include "common/command/diagnosis.h"
#include "common/command/events.h"
#include "common/command/text.h"
#include "common/listing/machine.h"
#include "common/listing/one_event.h"
#include "common/listing/presets.h"
#include "common/listing/selection.h"
#include "other_cpu.h"

static struct {
    bool only_available, detail, json;
    unsigned categories;
    const char *event, *cpu;
} chosen;

#define CATEGORY(name, bit_name, subject)                                                          \
    {                                                                                              \
        0, name, NULL, "List the presets on " subject ".", .bits = &chosen.categories,             \
                                                           .bit = PAPI_PRESET_BIT_##bit_name       \
    }

static const option_t options[] = {
    {'a', "avail", NULL, "List only the events that are available.",
     .flag = &chosen.only_available},
    {'d', "detail", NULL, "Show how each event is made from native ones.", .flag = &chosen.detail},
    {'e', "event", "EVENT",
     "Describe one event with its caveats, and say why if it cannot be counted.",
     .text = &chosen.event, .complete = complete_events},
    {0, "cpu", "NAME",
     "List the presets of another CPU, such as spr or amd64_fam19h_zen4. An unknown NAME prints "
     "the known ones.",
     .text = &chosen.cpu, .complete = complete_tables},
    SELECTION_OPTIONS,
    {'c', "check", NULL, "The same as --usable.", .flag = &selection.only_usable},
    JSON_OPTION(&chosen.json),
    {'t', .help = "No effect: a table is the default."},
    CATEGORY("br", BR, "branches"),
    CATEGORY("cache", CACH, "caches"),
    CATEGORY("cnd", CND, "conditional instructions"),
    CATEGORY("fp", FP, "floating point"),
    CATEGORY("idl", IDL, "idle and stalled cycles"),
    CATEGORY("ins", INS, "instructions"),
    CATEGORY("l1", L1, "the level 1 cache"),
    CATEGORY("l2", L2, "the level 2 cache"),
    CATEGORY("l3", L3, "the level 3 cache"),
    CATEGORY("mem", MEM, "memory"),
    CATEGORY("msc", MSC, "other subjects"),
    CATEGORY("tlb", TLB, "address translation"),
    {0}};

static const tool_t tool = {
    "papi_avail", "list preset and user events, and whether this machine counts them",
    .description =
        "Lists the presets, such as PAPI_TOT_INS, and the events of PAPI_USER_EVENTS_FILE. If "
        "something limits counting here, the last lines say what and how to lift it.\n"
        "Several categories, such as --l1 --tlb, list the presets that are in any of them.",
    .manual = "EXAMPLES\n"
              "  papi_avail -a --cache\n"
              "  papi_avail -e PAPI_DP_OPS\n"
              "  papi_avail -a --cpu spr\n"
              "SEE ALSO\n"
              "papi_native_avail(1), papi_event_chooser(1), papi_command_line(1)",
    .options = options};

struct tally {
    int listed, available, derived;
};

static bool is_wanted(const PAPI_event_info_t *event) {
    if (chosen.categories && !(event->event_type & chosen.categories)) return false;
    if (chosen.only_available && !event->count) return false;
    if (is_excluded(event->symbol) || !is_included(event->symbol, event->long_descr)) return false;
    return !selection.only_usable || is_usable((int)event->event_code);
}

static void print_heading(const char *title) {
    print_rule('=', PAGE_WIDTH);
    printf("  %s\n", title);
    print_rule('=', PAGE_WIDTH);
    if (chosen.detail)
        puts("Symbol       Event Code Count   |Short Description|\n |Long Description|\n"
             " |Developer's Notes|\n |Derived|\n |PostFix|\n Native Code[n]: <hex> |name|");
    else
        print_preset_heading(!chosen.only_available);
}

static void print_details(const PAPI_event_info_t *event) {
    printf("%s\t%#x\t%u\t|%s|\n |%s|\n |%s|\n |%s|\n |%s|\n", event->symbol, event->event_code,
           event->count, event->short_descr, event->long_descr, event->note, event->derived,
           event->postfix);
    for (unsigned i = 0; i < term_count(event); i++)
        printf(" Native Code[%u]: %#x |%s|\n", i, event->code[i], event->name[i]);
}

static void list(event_walk_t walk, json_t *events, struct tally *tally) {
    FOR_EACH_EVENT(event, walk) {
        if (chosen.cpu) apply_table(&event.info);
        if (!is_wanted(&event.info)) continue;
        tally->listed++;
        tally->available += event.info.count > 0;
        tally->derived += is_derived(&event.info);
        if (events)
            put_preset(events, NULL, &event.info);
        else if (chosen.detail)
            print_details(&event.info);
        else
            print_preset_row(&event.info, !chosen.only_available);
    }
}

static void print_tally(const struct tally *tally) {
    print_rule('-', PAGE_WIDTH);
    if (chosen.only_available)
        printf("Of %d available events, ", tally->available);
    else
        printf("Of %d possible events, %d are available, of which ", tally->listed,
               tally->available);
    printf("%d %s derived.\n", tally->derived, tally->derived == 1 ? "is" : "are");
}

static void list_all(json_t *document) {
    json_t *events = document ? put_array(document, "events") : NULL;
    struct tally tally = {0};
    if (!document) print_heading("PAPI Preset Events");
    list(preset_events(), events, &tally);
    event_walk_t first_user_event = user_events();
    if (!chosen.cpu && walk_on(&first_user_event)) {
        if (!document) putchar('\n'), print_heading("User Defined Events");
        list(user_events(), events, &tally);
    }
    if (!document) print_tally(&tally);
    if (chosen.cpu) return;
    if (document)
        put_text(document, "diagnosis", diagnosis_of(CPU_COMPONENT));
    else
        print_diagnosis(stdout, CPU_COMPONENT);
}

/* This machine's description would mislead above another CPU's presets. */
static json_t *begin_foreign_listing(const char *table) {
    if (!chosen.json) {
        printf("Presets for %s. A machine counts those that its kernel lets it.\n\n", table);
        return NULL;
    }
    json_t *document = new_document();
    put_text(document, "cpu", table);
    return document;
}

int main(int argc, char **argv) {
    tool_begin(&tool, argc, argv);
    if (chosen.cpu && selection.only_usable)
        tool_usage("another CPU's events cannot be tried here: use -a with --cpu");
    chosen.only_available |= selection.only_usable;
    start_library_for_listing(ONLY_THE_CPU);
    PAPI_event_info_t event = {0};
    if (chosen.event) event = event_named(chosen.event);
    if (chosen.event && chosen.cpu && !IS_PRESET((int)event.event_code))
        tool_usage("--cpu describes only presets, and %s is none", chosen.event);

    if (chosen.cpu) load_table(chosen.cpu);

    static const char title[] =
        "Available PAPI preset and user defined events plus hardware information.";
    json_t *document = chosen.cpu ? begin_foreign_listing(chosen.cpu)
                                  : begin_listing(chosen.json, title, this_machine());
    if (!chosen.event) {
        list_all(document);
    } else if (chosen.cpu) {
        apply_table(&event);
        show_foreign_preset(&event, document);
    } else {
        show_event(&event, BETWEEN_BARS, document);
    }
    if (document) print_document(document, stdout);
    return 0;
}
