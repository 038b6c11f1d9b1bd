/* The public calls about one event: its code, its name, and whether it can be counted. */
#include "base/error.h"
#include "base/library_state.h"
#include "events/lookup.h"
#include "events/preset_names.h"
#include "sets/members.h"

#include <stdio.h>
#include <string.h>

int PAPI_event_name_to_code(const char *name, int *code) {
    if (!code) return fail_null("code");
    struct event *event;
    int result = library_enter();
    if (result != PAPI_OK) return result;
    result = event_named(name, &event);
    if (result == PAPI_OK) *code = event->code;
    return library_leave(result);
}

static int copy_symbol(const struct event *event, char *name) {
    char symbol[PAPI_HUGE_STR_LEN];
    size_t length = strlen(event_symbol(event, symbol));
    if (length >= PAPI_MAX_STR_LEN)
        return failure(PAPI_EBUF,
                       "the name has %zu bytes, and this call may write %d; PAPI_get_event_info "
                       "gives it whole",
                       length, PAPI_MAX_STR_LEN - 1);
    memcpy(name, symbol, length + 1);
    return PAPI_OK;
}

int PAPI_event_code_to_name(int code, char *name) {
    if (!name) return fail_null("name");
    /* PAPI names its presets before init too. */
    if (IS_PRESET(code) && (code & PAPI_PRESET_AND_MASK) < PRESET_COUNT) {
        snprintf(name, PAPI_MAX_STR_LEN, "%s", preset_names[code & PAPI_PRESET_AND_MASK].symbol);
        return PAPI_OK;
    }
    struct event *event;
    int result = event_enter(code, &event);
    return result == PAPI_OK ? library_leave(copy_symbol(event, name)) : result;
}

int PAPI_query_event(int code) {
    struct event *event;
    int result = event_enter(code, &event);
    return result == PAPI_OK ? library_leave(event_try_counting(event)) : result;
}

int PAPI_query_named_event(const char *name) {
    int code = 0, result = PAPI_event_name_to_code(name, &code);
    return result == PAPI_OK ? PAPI_query_event(code) : result;
}

int PAPI_get_event_component(int code) {
    struct event *event;
    int result = event_enter(code, &event);
    return result == PAPI_OK ? library_leave(event_component_index(event)) : result;
}

int papillon_event_scale(int code, double *scale, const char **unit) {
    if (!scale || !unit)
        return failure(PAPI_EINVAL, "`scale` and `unit` must not be null pointers");
    struct event *event;
    int result = event_enter(code, &event);
    if (result != PAPI_OK) return result;
    result = event_resolve(event);
    if (result == PAPI_OK) {
        *scale = event->spec.scale != 0 ? event->spec.scale : 1;
        *unit = event->spec.units;
    }
    return library_leave(result);
}

int papillon_event_scope(int code, const char **device) {
    struct event *event;
    int result = event_enter(code, &event);
    if (result != PAPI_OK) return result;
    result = event_resolve(event);
    if (result != PAPI_OK) return library_leave(result);
    if (device) *device = event->spec.device ? event->spec.device : "";
    int scope = component_scope(event->component);
    if (event->spec.scope == PAPI_SCOPE_NODE) scope = PAPILLON_SCOPE_NODE;
    if (event->spec.scope == PAPI_SCOPE_PROCESS && scope == PAPILLON_SCOPE_THREAD)
        scope = PAPILLON_SCOPE_PROCESS;
    return library_leave(scope);
}

int papillon_event_kind(int code) {
    struct event *event;
    int result = event_enter(code, &event);
    if (result != PAPI_OK) return result;
    result = event_resolve(event);
    event->spec.provisional = 0; /* the caller will rely on the answer */
    return library_leave(result == PAPI_OK ? event->spec.kind : result);
}
