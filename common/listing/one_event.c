#include "common/listing/one_event.h"

#include <stdlib.h>

#include "common/listing/natives.h"
#include "common/listing/presets.h"
#include "common/listing/selection.h"

static void print_barred(const char *label, const char *text) {
    printf("%-29s|%s|\n", label, text);
}

static void print_identity(const PAPI_event_info_t *event) {
    printf("%-30s%s\n%-30s%#x\n", "Event name:", event->symbol, "Event Code:", event->event_code);
}

static void print_preset(const PAPI_event_info_t *event, bool is_foreign) {
    print_identity(event);
    printf("%-30s%u\n", "Number of Native Events:", event->count);
    print_barred("Short Description:", event->short_descr);
    print_barred("Long Description:", event->long_descr);
    print_barred("Developer's Notes:", event->note);
    print_barred("Derived Type:", event->derived);
    print_barred("Postfix Processing String:", event->postfix);
    for (unsigned i = 0; i < term_count(event); i++) {
        PAPI_event_info_t term;
        printf(" Native Code[%u]: %#x |%s|\n", i, event->code[i], event->name[i]);
        if (!is_foreign && PAPI_get_event_info((int)event->code[i], &term) == PAPI_OK)
            printf(" Native Event Description: |%s|\n\n", term.long_descr);
    }
}

static void print_between_bars(const native_event_t *event, void *context) {
    (void)context;
    print_identity(event->info);
    print_barred("Description:", event->info->long_descr);
    if (*event->info->units) print_barred("Units:", event->info->units);
    if (*event->info->note) print_barred("Developer's Notes:", event->info->note);
    if (event->mask_count) puts("\nUnit Masks:");
    for (size_t i = 0; i < event->mask_count; i++)
        printf("%-29s|%s|%s|\n", " Mask Info:", event->masks[i].suffix,
               event->masks[i].description);
}

static void print_in_columns(const native_event_t *event, void *context) {
    (void)context;
    const PAPI_event_info_t *info = event->info;
    printf("Event name:     %s\nDescription:    %s\n", info->symbol, info->long_descr);
    if (*info->units) printf("Units:          %s\n", info->units);
    if (*info->note) printf("Note:           %s\n", info->note);
    if (event->mask_count) puts("\nQualifiers:         Name -- Description");
    for (size_t i = 0; i < event->mask_count; i++)
        printf("      Info:   %10s -- %s\n", event->masks[i].suffix, event->masks[i].description);
}

static void print_obstacle(const PAPI_event_info_t *event, const char *obstacle) {
    if (IS_PRESET((int)event->event_code))
        printf("\nPRESET event %s is NOT available on this architecture!\n", event->symbol);
    else
        printf("\n%s cannot be counted here as it is.\n", event->symbol);
    printf("because: %s\n", obstacle);
}

void show_event(const PAPI_event_info_t *event, native_layout_t layout, json_t *document) {
    int code = (int)event->event_code;
    /* The event was asked for by name, so no filter hides it or its masks. */
    selection.included.count = selection.excluded.count = 0;
    selection.only_usable = false;
    char *obstacle = is_usable(code) ? NULL : tool_format("%s", tool_reason(PAPI_ENOEVNT));
    if (document) {
        json_t *events = put_array(document, "events");
        if (IS_NATIVE(code))
            visit_native(event, append_native, events);
        else
            put_preset(events, NULL, event);
        put_flag(json_array_get(events, 0), "usable", !obstacle);
        put_text(json_array_get(events, 0), "reason", obstacle);
    } else {
        if (IS_NATIVE(code))
            visit_native(event, layout == IN_COLUMNS ? print_in_columns : print_between_bars, NULL);
        else
            print_preset(event, false);
        if (obstacle) print_obstacle(event, obstacle);
    }
    free(obstacle);
}

void show_foreign_preset(const PAPI_event_info_t *event, json_t *document) {
    if (document) {
        put_preset(put_array(document, "events"), NULL, event);
        return;
    }
    print_preset(event, true);
    if (!event->count) print_obstacle(event, "the table does not define it");
}
