#include "omissions.h"

#include "common/command/json.h"
#include "common/command/tool.h"

#include <stdarg.h>
#include <stdlib.h>

enum { CASES_SHOWN = 3 };

static json_t *by_reason;

void leave_out(const char *where, const char *what, const char *reason, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, reason);
    vsnprintf(text, sizeof text, reason, arguments);
    va_end(arguments);
    if (!by_reason) by_reason = json_object();
    if (!json_object_get(by_reason, text))
        json_object_set_new_nocheck(by_reason, text, json_array());
    char *item = tool_format("%s: %s", where, what);
    put_text(json_object_get(by_reason, text), NULL, item);
    free(item);
}

void print_omissions(bool all) {
    const char *reason;
    json_t *cases;
    if (!by_reason) puts("Nothing was left out.");
    json_object_foreach(by_reason, reason, cases) {
        size_t count = json_array_size(cases),
               shown = all || count < CASES_SHOWN ? count : CASES_SHOWN;
        printf("Left out %zu, because %s:\n", count, reason);
        for (size_t i = 0; i < shown; i++)
            printf("  %s\n", json_string_value(json_array_get(cases, i)));
        if (shown < count) printf("  and %zu more, which --verbose lists\n", count - shown);
    }
}
