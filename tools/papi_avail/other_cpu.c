#include "other_cpu.h"

#include <stdlib.h>
#include <string.h>

#include "common/completion.h"

#define COPY_TEXT(array, text) snprintf(array, sizeof(array), "%s", text)

static text_list_t tables;

/* By preset index; NULL where the table has no definition. */
static PAPI_event_info_t *defined[PAPI_MAX_PRESET_EVENTS];

static int keep_table(const char *name, void *context) {
    (void)context;
    text_list_add(&tables, tool_format("%s", name));
    return PAPI_OK;
}

static void find_tables(void) {
    tool_check(papillon_visit_preset_tables(keep_table, NULL), "cannot list the preset tables");
}

void complete_tables(const char *begun) {
    find_tables();
    for (size_t i = 0; i < tables.count; i++) offer(tables.items[i], begun);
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
    COPY_TEXT(preset->derived, definition->derived);
    COPY_TEXT(preset->postfix, definition->postfix);
    COPY_TEXT(preset->note, definition->note);
    if (*definition->label) COPY_TEXT(preset->short_descr, definition->label);
    if (*definition->description) COPY_TEXT(preset->long_descr, definition->description);
    for (; preset->count < PAPI_MAX_INFO_TERMS && definition->terms[preset->count]; preset->count++)
        COPY_TEXT(preset->name[preset->count], definition->terms[preset->count]);
    return result;
}

const char *load_table(const char *name) {
    find_tables();
    for (size_t i = 0; i < tables.count; i++) {
        if (strcasecmp(name, tables.items[i]) != 0) continue;
        tool_check(papillon_visit_presets(tables.items[i], keep_definition, NULL),
                   "cannot read the preset table %s", name);
        return tables.items[i];
    }
    tool_warn("no preset table is called '%s'. The known ones are:", name);
    for (size_t i = 0; i < tables.count; i++) fprintf(stderr, "  %s\n", tables.items[i]);
    exit(EXIT_FAILURE);
}

void apply_table(PAPI_event_info_t *preset) {
    const PAPI_event_info_t *definition = defined[preset->event_code & PAPI_PRESET_AND_MASK];
    if (definition)
        *preset = *definition;
    else
        forget_definition(preset);
}
