#include "base/error.h"
#include "base/field.h"
#include "base/library_state.h"
#include "common/ascii.h"
#include "definitions/formula.h"
#include "events/lookup.h"
#include "events/preset_names.h"
#include "sets/members.h"

#include <stdio.h>
#include <string.h>

static void describe_value(const papi_event_t *spec, PAPI_event_info_t *info) {
    bool is_gauge = spec->kind == PAPI_KIND_GAUGE, is_counter = spec->kind == PAPI_KIND_COUNTER;
    info->data_type = spec->data_type;
    info->value_type = is_counter ? PAPI_VALUETYPE_RUNNING_SUM : PAPI_VALUETYPE_ABSOLUTE;
    info->timescope =
        is_gauge && !*spec->formula ? PAPI_TIMESCOPE_POINT : PAPI_TIMESCOPE_SINCE_START;
    COPY(info->note, spec->note);
    COPY(info->units, spec->units);
    if (spec->scale == 0 || spec->scale == 1) return;
    locale_t before = ascii_locale_begin();
    snprintf(info->units, sizeof info->units, "%.10g %s", spec->scale, spec->units);
    ascii_locale_end(before);
}

static void describe_terms(const struct event *event, PAPI_event_info_t *info) {
    char symbol[PAPI_HUGE_STR_LEN];
    info->count = (unsigned)event->term_count;
    for (size_t i = 0; i < event->term_count; i++) {
        info->code[i] = (unsigned)event->terms[i]->code;
        event_symbol(event->terms[i], symbol);
        COPY_WHOLE(info->name[i], symbol);
    }
    const char *by_formula = event->formula ? "DERIVED_POSTFIX" : "NOT_DERIVED";
    COPY(info->derived, event->chosen ? event->chosen->derived : by_formula);
    /* Clients know infix only by its postfix form, which only the two formula types carry. */
    if (strcmp(info->derived, "DERIVED_INFIX") == 0) COPY(info->derived, by_formula);
    if (event->formula && strcmp(info->derived, "DERIVED_POSTFIX") == 0)
        COPY_WHOLE(info->postfix, formula_postfix(event->formula));
}

/* A caveat of a term holds for what is computed from it. */
static void add_notes_of_terms(const struct event *event, PAPI_event_info_t *info) {
    for (size_t i = 0; i < event->term_count; i++) {
        const char *note = event->terms[i]->spec.note;
        size_t length = strlen(info->note);
        if (!strstr(info->note, note))
            snprintf(info->note + length, sizeof info->note - length, "%s%s: %s",
                     length ? "; " : "", event->terms[i]->name, note);
        add_notes_of_terms(event->terms[i], info);
    }
}

static const char *description_of(const struct event *event) {
    if (event->listed && *event->listed->description) return event->listed->description;
    return event->is_resolved ? event->spec.description : "";
}

static void describe_native(struct event *event, PAPI_event_info_t *info) {
    /* A device would be asked once for each event of a listing. */
    if (!(event->component->capabilities.flags & PAPI_CAN_BLOCK)) event_resolve(event);
    if (event->is_resolved || event->listed)
        describe_value(event->is_resolved ? &event->spec : event->listed, info);
    if (event->parent)
        snprintf(info->long_descr, sizeof info->long_descr, "%.500s, masks:%s",
                 description_of(event->parent), description_of(event));
    else
        COPY(info->long_descr, description_of(event));
    if (event->is_resolved && event->term_count > 0) describe_terms(event, info);
}

static void describe_defined(struct event *event, PAPI_event_info_t *info) {
    if (IS_PRESET(event->code)) {
        const struct preset_name *preset = &preset_names[event->code & PAPI_PRESET_AND_MASK];
        COPY(info->short_descr, preset->label);
        COPY(info->long_descr, preset->description);
        info->event_type = preset->categories;
    }
    COPY(info->derived, "NOT_DERIVED");
    if (event_try_counting(event) != PAPI_OK) return;
    if (*event->chosen->label) COPY(info->short_descr, event->chosen->label);
    if (*event->chosen->description) COPY(info->long_descr, event->chosen->description);
    describe_value(&event->spec, info);
    add_notes_of_terms(event, info);
    describe_terms(event, info);
}

int PAPI_get_event_info(int code, PAPI_event_info_t *info) {
    if (!info) return fail_null("info");
    struct event *event;
    int result = event_enter(code, &event);
    if (result != PAPI_OK) return result;
    memset(info, 0, sizeof *info);
    info->event_code = (unsigned)code;
    event_symbol(event, info->symbol);
    papillon_mute_errors();
    if (IS_NATIVE(code))
        describe_native(event, info);
    else
        describe_defined(event, info);
    papillon_unmute_errors();
    info->component_index = event_component_index(event);
    return library_leave(PAPI_OK);
}
