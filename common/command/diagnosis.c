#include "common/command/diagnosis.h"

#include "common/command/text.h"
#include "common/command/tool.h"

enum { DIAGNOSIS_SIZE = 4096 };

const char *diagnosis_of(int component) {
    static char text[DIAGNOSIS_SIZE];
    return papillon_diagnose(component, text, sizeof text) == PAPI_OK ? text : "";
}

bool little_can_be_counted(void) {
    const PAPI_component_info_t *cpu = PAPI_get_component_info(CPU_COMPONENT);
    return !cpu || cpu->disabled || cpu->num_cntrs <= 0;
}

bool print_diagnosis(FILE *stream, int component) {
    const char *text = diagnosis_of(component);
    if (!*text) return false;
    fflush(stdout);
    fprintf(stream, "\nWhat limits %s here:\n", papillon_component_name(component));
    /* Lines stay whole, so that a command in one can be pasted. */
    while (*text) {
        const char *line = text;
        int length = next_line(&text, DIAGNOSIS_SIZE);
        fprintf(stream, "  %.*s\n", length, line);
    }
    return true;
}
