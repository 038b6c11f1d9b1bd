#include "other_cpu.h"

#include "common/ascii.h"
#include "common/command/completion.h"
#include "common/event_tables/names.h"
#include "common/listing/native_avail.h"
#include "common/listing/selection.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static event_table_t table;

static event_folders_t folders(void) {
    return (event_folders_t){papillon_config_folder(), papillon_data_folder()};
}

static int note_table(event_table_t *met, const char *pattern, void *names) {
    (void)pattern;
    put(names, met->name, json_true());
    return PAPI_OK;
}

/* Returns an object with a key for each table. */
static json_t *table_names(void) {
    json_t *names = json_object();
    event_table_t met;
    event_tables_visit(folders(), &met, note_table, names);
    return names;
}

void complete_tables(const char *begun) {
    json_t *names = table_names();
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at))
        offer(json_object_iter_key(at), begun);
    json_decref(names);
}

static void find_table(const char *cpu) {
    int result = event_table_find(folders(), cpu, &table);
    if (result == PAPI_OK) return;
    if (result != PAPI_ENOEVNT) tool_fail("%s", table.problem);
    tool_warn("%s. The tables are:", table.problem);
    json_t *names = table_names();
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at))
        fprintf(stderr, "  %s\n", json_object_iter_key(at));
    json_decref(names);
    exit(EXIT_FAILURE);
}

/* An uncore's bits are laid out by its driver, so only a core event has a `config` here. */
static bool encode(const vendor_event_t *event, uint64_t config[2]) {
    if (!vendor_event_is_core(event)) return false;
    if (vendor_terms_encode(event->terms, config)) return true;
    tool_fail("cannot encode %s: one of the terms %s is unknown, or its value does not fit",
              event->name, event->terms);
}

static void put_row(json_t *events, const vendor_event_t *event) {
    json_t *object = put_object(events, NULL);
    put_text(object, "name", event->name);
    put_text(object, "topic", event->topic);
    put_text(object, "description", event->description);
    put_text(object, "pmu", event->pmu);
    put_text(object, "terms", event->terms);
    uint64_t config[2];
    if (encode(event, config)) {
        put(object, "config", json_sprintf("0x%" PRIx64, config[0]));
        put(object, "config1", json_sprintf("0x%" PRIx64, config[1]));
    }
    char note[VENDOR_TEXT_SIZE];
    vendor_event_note(event, note);
    put_text(object, "note", note);
}

static void print_row(const vendor_event_t *event) {
    printf("\nEvent name:     %s\nTopic:          %s\n", event->name, event->topic);
    if (*event->description) printf("Description:    %s\n", event->description);
    printf("Encoding:       %s/%s/\n", event->pmu, event->terms);
    uint64_t config[2];
    if (encode(event, config)) {
        printf("Config:         0x%" PRIx64 "\n", config[0]);
        if (config[1]) printf("Config1:        0x%" PRIx64 "\n", config[1]);
    }
    char note[VENDOR_TEXT_SIZE];
    vendor_event_note(event, note);
    if (*note) printf("Note:           %s\n", note);
}

static bool is_of_pmu(const vendor_event_t *event, const char *pmu) {
    const char *short_name = ascii_after(event->pmu, "uncore_");
    return !*pmu || vendor_pmu_matches(event->pmu, pmu) ||
           (short_name && vendor_pmu_matches(short_name, pmu));
}

/* What is left are perf's modifiers, which change no encoding, or else a second mask or a mistake.
 */
static void check_modifiers(const char *name, const char *modifiers) {
    for (size_t length; *modifiers++; modifiers += length) {
        length = strcspn(modifiers, ":");
        if (strspn(modifiers, "ukhpUKHPDGSW") != length && !memchr(modifiers, '=', length))
            tool_fail("cannot encode %s: `%.*s` is no modifier, and masks cannot be combined", name,
                      (int)length, modifiers);
    }
}

static void show_event(const char *name, json_t *events) {
    static vendor_name_t found;
    if (vendor_name_find(&table, name, &found) != PAPI_OK) tool_fail("%s", table.problem);
    check_modifiers(name, found.modifiers);
    size_t shown = 0;
    for (size_t i = 0; i < found.count; i++) {
        vendor_event_t event = found.rows[i];
        if (!is_of_pmu(&event, found.pmu)) continue;
        char *terms = tool_format("%s%s", event.terms, found.terms);
        event.terms = terms;
        if (events)
            put_row(events, &event);
        else
            print_row(&event);
        free(terms);
        shown++;
    }
    if (shown == 0)
        tool_fail(
            "%s has no event called \"%s\"; `papi_native_avail --cpu %s -i TEXT` searches its "
            "events",
            table.name, name, table.name);
}

typedef struct {
    json_t *events;
    size_t count;
} listing_t;

static int list_row(const vendor_event_t *event, void *context) {
    static PAPI_event_info_t info;
    listing_t *listing = context;
    vendor_event_describe(event, info.long_descr);
    if (is_excluded(event->name) || !is_included(event->name, info.long_descr)) return PAPI_OK;
    listing->count++;
    if (listing->events) {
        put_row(listing->events, event);
    } else {
        snprintf(info.symbol, sizeof info.symbol, "%s", event->name);
        vendor_event_note(event, info.note);
        print_native_event(&(native_event_t){.info = &info, .usable = true}, NULL);
    }
    return PAPI_OK;
}

void show_other_cpu(const char *cpu) {
    if (selection.only_usable || selection.checks)
        tool_usage("another CPU's events cannot be tried here");
    json_t *document = new_document();
    find_table(cpu);
    put_text(document, "cpu", table.name);
    listing_t listing = {.events = native_listing_is_json() ? put_array(document, "events") : NULL};
    if (!listing.events) printf("The vendor's events of %s, from %s.\n", table.name, table.folder);
    if (native_listing_event()) {
        show_event(native_listing_event(), listing.events);
    } else {
        if (event_table_visit_by_topic(&table, list_row, &listing) != PAPI_OK)
            tool_fail("%s", table.problem);
        if (!listing.events) printf("\nTotal events reported: %zu\n", listing.count);
    }
    if (listing.events)
        print_document(document, stdout);
    else
        json_decref(document);
}
