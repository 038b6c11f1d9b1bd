#include "events/lookup.h"

#include "base/error.h"
#include "base/library_state.h"
#include "events/defined.h"
#include "events/native.h"
#include "events/preset_names.h"
#include "events/unknown_name.h"

#include <stdio.h>
#include <string.h>

static const char SEPARATOR[] = ":::";

int event_with_code(int code, struct event **event) {
    int index = code & PAPI_UE_AND_MASK;
    *event = NULL;
    if (IS_PRESET(code) && index < PRESET_COUNT)
        return (*event = preset_event(index)) ? PAPI_OK : fail_no_memory();
    if (IS_NATIVE(code)) *event = native_with_code(code);
    if (IS_USER_DEFINED(code) && index < user_event_count()) *event = user_event_at(index);
    if (*event) return PAPI_OK;
    return failure(PAPI_ENOEVNT,
                   "no event has the code %#x; codes come from PAPI_event_name_to_code or "
                   "PAPI_enum_event, and last until PAPI_shutdown",
                   (unsigned)code);
}

int event_enter(int code, struct event **event) {
    int result = library_enter();
    if (result != PAPI_OK) return result;
    result = event_with_code(code, event);
    return result == PAPI_OK ? result : library_leave(result);
}

static int find_with_prefix(const char *name, const char *separator, struct event **event) {
    struct component *component = component_named(name, (size_t)(separator - name));
    if (!component) return fail_unknown_component(PAPI_ENOEVNT, name, (size_t)(separator - name));
    const char *rest = separator + strlen(SEPARATOR);
    int result = component_require(component);
    if (result != PAPI_OK) return result;
    result = native_find(component, rest, event);
    if (result != PAPI_ENOEVNT) return result;
    return fail_unknown_event(component, rest, error_pending() ? papillon_error_detail() : "");
}

/* In the manifest's order, so that a name which an early component knows loads no later one. */
static int find_in_any_component(const char *name, struct event **event) {
    char cause[DETAIL_SIZE] = "";
    int result = PAPI_ENOEVNT;
    papillon_mute_errors();
    for (int index = 0; index < components_count() && result == PAPI_ENOEVNT; index++) {
        if (!entry_takes_name(component_at(index)->entry, name)) continue;
        result = component_require(component_at(index));
        if (result == PAPI_OK) {
            result = native_find(component_at(index), name, event);
            if (result == PAPI_ENOEVNT && error_pending() && !*cause)
                snprintf(cause, sizeof cause, "%s", papillon_error_detail());
        } else if (result == PAPI_ECMP_DISABLED) {
            result = PAPI_ENOEVNT;
        }
    }
    papillon_unmute_errors();
    if (result == PAPI_OK) return result;
    if (result != PAPI_ENOEVNT) return failure(result, "%s", papillon_error_detail());
    return fail_unknown_event(NULL, name, cause);
}

int event_named(const char *name, struct event **event) {
    if (!name) return fail_null("name");
    if (strnlen(name, MAX_NATIVE_NAME + 1) > MAX_NATIVE_NAME)
        return failure(PAPI_EINVAL, "an event's name has at most %d bytes: %.40s...",
                       MAX_NATIVE_NAME, name);
    int preset = preset_index_of(name);
    if (preset >= 0) return event_with_code(PAPI_PRESET_MASK | preset, event);
    struct event *user_event = user_event_named(name);
    if (user_event) {
        *event = user_event;
        return PAPI_OK;
    }
    const char *separator = strstr(name, SEPARATOR);
    return separator ? find_with_prefix(name, separator, event)
                     : find_in_any_component(name, event);
}

/* A preset's table names the CPU's own events, so a miss there loads no other plugin. */
static int find_term(const struct event *event, const char *name, struct event **term) {
    struct component *cpu = component_for_cpu();
    if (IS_PRESET(event->code) && cpu && preset_index_of(name) < 0 && !user_event_named(name) &&
        !strstr(name, SEPARATOR)) {
        /* A user's definitions come before the installed ones. */
        int result = event->definitions->is_installed ? native_find_for_preset(cpu, name, term)
                                                      : native_find(cpu, name, term);
        if (result != PAPI_ENOEVNT || error_pending()) return result;
        return failure(result, "it needs %s, which this machine lacks", name);
    }
    int result = event_named(name, term);
    return result == PAPI_OK ? event_resolve(*term) : result;
}

int event_resolve(struct event *event) {
    return IS_NATIVE(event->code) ? native_resolve(event) : defined_resolve(event, find_term);
}

int event_component_index(struct event *event) {
    papillon_mute_errors();
    if (!event->component) event_resolve(event);
    papillon_unmute_errors();
    const struct component *component = event->component ? event->component : component_for_cpu();
    return component ? component->index : 0;
}
