#include "common/listing/machine.h"

#define RULE "----------------------------------\n"

static bool json;
static const option_t options[] = {JSON_OPTION(&json), {0}};

static const tool_t tool = {
    "papi_error_codes", "list the library's return codes",
    .description = "Lists each return code with the text that PAPI_strerror gives for it. In a "
                   "program, papillon_error_detail adds the cause and the remedy.",
    .options = options};

static void print_codes(void) {
    printf("\n" RULE "For PAPI Version: %s\n" RULE, interface_version());
    for (int code = 0; code > -PAPI_NUM_ERRORS; code--)
        printf("Error code %4d: %s\n", code, PAPI_strerror(code));
    printf("There are %d error codes defined\n" RULE "\n", PAPI_NUM_ERRORS);
}

static void print_json(void) {
    json_t *document = new_document(), *errors = put_array(document, "errors");
    for (int code = 0; code > -PAPI_NUM_ERRORS; code--) {
        json_t *error = put_object(errors, NULL);
        put_integer(error, "code", code);
        put_text(error, "description", PAPI_strerror(code));
    }
    print_document(document, stdout);
}

int main(int argc, char **argv) {
    tool_begin(&tool, argc, argv);
    (json ? print_json : print_codes)();
    return 0;
}
