#include "common/listing/selection.h"

#include <stdlib.h>
#include <string.h>

#include "common/ascii.h"
#include "common/command/diagnosis.h"

struct selection selection;

static struct {
    int set;
    int *codes;
    size_t count;
} given = {.set = PAPI_NULL};

static bool holds_any(const char *text, const text_list_t *parts) {
    for (size_t i = 0; i < parts->count; i++)
        if (ascii_contains(text, parts->items[i])) return true;
    return false;
}

bool is_included(const char *name, const char *description) {
    return selection.included.count == 0 || holds_any(name, &selection.included) ||
           holds_any(description, &selection.included);
}

bool is_excluded(const char *name) { return holds_any(name, &selection.excluded); }

PAPI_event_info_t event_named(const char *name) {
    int code;
    PAPI_event_info_t info;
    tool_check(PAPI_event_name_to_code(name, &code), "cannot look up %s", name);
    tool_check(PAPI_get_event_info(code, &info), "cannot describe %s", name);
    return info;
}

/* Launchers read the lines that begin with "Event", so those are worded as PAPI's are. */
static int companion_named(const char *name) {
    int code, result = PAPI_event_name_to_code(name, &code);
    if (result == PAPI_OK) return code;
    fprintf(stderr, "Event %s can't be found\n", name);
    tool_fail("cannot look up %s: %s", name, tool_reason(result));
}

int select_companions_of(char **names) {
    if (!*names) return -1;
    selection.only_usable = true;
    tool_check(PAPI_create_eventset(&given.set), "cannot create an event set");
    for (; *names; names++) {
        int code = companion_named(*names), result = PAPI_add_event(given.set, code);
        if (result != PAPI_OK) {
            fprintf(stderr, "Event %s can't be counted with others %d\n", *names, result);
            tool_warn("cannot add %s: %s", *names, tool_reason(result));
            print_diagnosis(stderr, PAPI_get_event_component(code));
            exit(EXIT_FAILURE);
        }
        given.codes = tool_resize(given.codes, given.count + 1, sizeof *given.codes);
        given.codes[given.count++] = code;
    }
    return tool_check(PAPI_get_eventset_component(given.set), "cannot tell the events' component");
}

bool is_usable(int code) {
    if (given.count == 0) return PAPI_query_event(code) == PAPI_OK;
    for (size_t i = 0; i < given.count; i++)
        if (given.codes[i] == code) return false;
    if (PAPI_add_event(given.set, code) != PAPI_OK) return false;
    tool_check(PAPI_remove_event(given.set, code), "cannot remove an event after trying it");
    return true;
}
