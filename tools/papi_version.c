#include "common/listing/machine.h"

static bool json;
static const option_t options[] = {JSON_OPTION(&json), {0}};

static const tool_t tool = {
    "papi_version", "print the version of the PAPI interface",
    .description = "Prints the version of the PAPI interface that the library implements, in the "
                   "one line that build scripts expect. --version prints Papillon's own.",
    .options = options};

int main(int argc, char **argv) {
    tool_begin(&tool, argc, argv);
    if (!json) {
        printf("PAPI Version: %s\n", interface_version());
        return 0;
    }
    json_t *document = new_document();
    put_text(document, "papi", interface_version());
    put_text(document, "papillon", papillon_version());
    print_document(document, stdout);
    return 0;
}
