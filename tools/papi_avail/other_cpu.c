#include "other_cpu.h"

#include <stdlib.h>
#include <string.h>

#include "common/command/completion.h"

#define COPY_TEXT(array, text) snprintf(array, sizeof(array), "%s", text)

/* By preset index; NULL where the table has no definition. */
static PAPI_event_info_t *defined[PAPI_MAX_PRESET_EVENTS];

static int print_table(const char *name, void *context) {
    (void)context;
    fprintf(stderr, "  %s\n", name);
    return PAPI_OK;
}

static int offer_table(const char *name, void *begun) {
    offer(name, begun);
    return PAPI_OK;
}

void complete_tables(const char *begun) {
    papillon_visit_preset_tables(offer_table, (void *)begun);
}

static void forget_definition(PAPI_event_info_t *preset) {
    preset->count = 0;
    *preset->postfix = *preset->note = '\0';
    COPY_TEXT(preset->derived, "NOT_DERIVED");
    memset(preset->code, 0, sizeof preset->code);
}

static int keep_definition(const papillon_definition_t *definition, void *context) {
    (void)context;
    if (!definition->is_preset) return PAPI_OK;
    int code, result = PAPI_event_name_to_code(definition->name, &code);
    if (result != PAPI_OK || !IS_PRESET(code) || defined[code & PAPI_PRESET_AND_MASK])
        return result;
    PAPI_event_info_t *preset = tool_allocate(1, sizeof *preset);
    defined[code & PAPI_PRESET_AND_MASK] = preset;
    result = PAPI_get_event_info(code, preset);
    forget_definition(preset);
    /* As PAPI_get_event_info shows them: infix as postfix, and no formula for the other types. */
    bool has_formula = strcmp(definition->derived, "DERIVED_INFIX") == 0 ||
                       strcmp(definition->derived, "DERIVED_POSTFIX") == 0;
    COPY_TEXT(preset->derived, has_formula ? "DERIVED_POSTFIX" : definition->derived);
    if (has_formula) COPY_TEXT(preset->postfix, definition->postfix);
    COPY_TEXT(preset->note, definition->note);
    if (*definition->label) COPY_TEXT(preset->short_descr, definition->label);
    if (*definition->description) COPY_TEXT(preset->long_descr, definition->description);
    for (; preset->count < PAPI_MAX_INFO_TERMS && definition->terms[preset->count]; preset->count++)
        COPY_TEXT(preset->name[preset->count], definition->terms[preset->count]);
    return result;
}

void load_table(const char *name) {
    int result = papillon_visit_presets(name, keep_definition, NULL);
    if (result != PAPI_ENOEVNT) {
        tool_check(result, "cannot read the preset table %s", name);
        return;
    }
    tool_warn("%s. The tables are:", tool_reason(result));
    tool_check(papillon_visit_preset_tables(print_table, NULL), "cannot list the preset tables");
    exit(EXIT_FAILURE);
}

void apply_table(PAPI_event_info_t *preset) {
    const PAPI_event_info_t *definition = defined[preset->event_code & PAPI_PRESET_AND_MASK];
    if (definition)
        *preset = *definition;
    else
        forget_definition(preset);
}
