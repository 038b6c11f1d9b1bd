#include "common/listing/presets.h"

#include <string.h>

bool is_derived(const PAPI_event_info_t *event) {
    return event->count && *event->derived && strcmp(event->derived, "NOT_DERIVED") != 0;
}

unsigned term_count(const PAPI_event_info_t *event) {
    return event->count < PAPI_MAX_INFO_TERMS ? event->count : PAPI_MAX_INFO_TERMS;
}

void print_preset_heading(bool with_availability) {
    printf("    Name        Code    %sDeriv Description (Note)\n",
           with_availability ? "Avail " : "");
}

void print_preset_row(const PAPI_event_info_t *event, bool with_availability) {
    printf("%-12s %#x  ", event->symbol, event->event_code);
    if (with_availability) printf("%-6s", event->count ? "Yes" : "No");
    printf("%-5s%s", is_derived(event) ? "Yes" : "No", event->long_descr);
    if (*event->note) printf(" (%s)", event->note);
    putchar('\n');
}

json_t *put_event(json_t *parent, const char *key, const PAPI_event_info_t *event) {
    static const char *const data_types[] = {"int64", "uint64", "fp64", "bit64"};
    size_t type = (size_t)event->data_type;
    json_t *object = put_object(parent, key);
    put_text(object, "name", event->symbol);
    put_text(object, "description", event->long_descr);
    put_text(object, "note", event->note);
    put_text(object, "units", event->units);
    put_text(object, "data_type", type < COUNT_OF(data_types) ? data_types[type] : NULL);
    return object;
}

json_t *put_preset(json_t *parent, const char *key, const PAPI_event_info_t *event) {
    json_t *object = put_event(parent, key, event);
    put_integer(object, "code", event->event_code);
    put_text(object, "label", event->short_descr);
    put_flag(object, "available", event->count > 0);
    put_text(object, "derived", event->derived);
    put_text(object, "postfix", event->postfix);
    json_t *terms = put_array(object, "terms");
    for (unsigned i = 0; i < term_count(event); i++) put_text(terms, NULL, event->name[i]);
    return object;
}
