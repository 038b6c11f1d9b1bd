#include "measure/definition.h"

#include <papi.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static size_t room_in(const char *text) { return DEFINITION_SIZE - 1 - strlen(text); }

static void append(char *text, const char *more) { strncat(text, more, room_in(text)); }

static int append_event(char *text, int code, const char *name) {
    PAPI_event_info_t *info = malloc(sizeof *info); /* too large for a recursion's stack */
    int result = info ? PAPI_get_event_info(code, info) : PAPI_ENOMEM;
    if (result == PAPI_OK && info->count == 0) append(text, name);
    if (result == PAPI_OK && info->count > 0) {
        bool is_alias = strcmp(info->derived, "NOT_DERIVED") == 0;
        if (!is_alias) append(text, *info->postfix ? info->postfix : info->derived);
        if (!is_alias) append(text, "(");
        for (unsigned i = 0; i < info->count && result == PAPI_OK && room_in(text) > 0; i++) {
            if (i > 0) append(text, ", ");
            result = append_event(text, (int)info->code[i], info->name[i]);
        }
        if (!is_alias) append(text, ")");
    }
    free(info);
    return result;
}

int definition_text(int code, char text[DEFINITION_SIZE]) {
    *text = '\0';
    return append_event(text, code, "");
}
