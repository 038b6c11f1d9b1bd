#include "papi_doctor/findings.h"

#include "common/command/json.h"
#include "common/command/text.h"
#include "common/command/tool.h"

#include <papillon.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { TEXT_COLUMN = 27 };

static const char *const verdict_names[] = {"ok", "absent", "limit", "problem"};
static size_t counts[VERDICT_PROBLEM + 1];
static json_t *document, *list;

void findings_begin(bool as_json) {
    struct utsname system;
    uname(&system);
    if (!as_json) {
        printf("Papillon %s on %s, Linux %s, as user %u\n\n", papillon_version(), system.nodename,
               system.release, geteuid());
        return;
    }
    document = new_document();
    put_text(document, "version", papillon_version());
    put_text(document, "host", system.nodename);
    put_text(document, "kernel", system.release);
    json_object_set_new(document, "user", json_integer(geteuid()));
    list = put_array(document, "checks");
}

void finding(const char *check, enum verdict verdict, const char *format, ...) {
    char text[4 * PAPI_HUGE_STR_LEN];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    counts[verdict]++;
    if (list) {
        json_t *object = put_object(list, NULL);
        put_text(object, "check", check);
        put_text(object, "verdict", verdict_names[verdict]);
        put_text(object, "text", text);
        return;
    }
    printf("%-8s %-17s ", verdict_names[verdict], check);
    print_filled(stdout, text, TEXT_COLUMN);
}

int findings_end(void) {
    size_t problems = counts[VERDICT_PROBLEM];
    if (document) {
        json_object_set_new(document, "healthy", json_boolean(problems == 0));
        print_document(document, stdout);
    } else {
        printf("\nProblems: %zu. Limits: %zu.\n", problems, counts[VERDICT_LIMIT]);
    }
    return problems ? EXIT_FAILURE : EXIT_SUCCESS;
}
