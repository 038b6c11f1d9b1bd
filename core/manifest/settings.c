/* The merged manifest as a list of values and their origins. */
#include "manifest/model.h"

#include <papillon.h>

struct visitor {
    void (*visit)(const papillon_setting_t *setting, void *context);
    void *context;
    const char *component;
    struct arena *scratch; /* for one setting */
};

static const char *field_text(enum field field, const struct setting *setting) {
    if (field == FIELD_INIT_CLASS) return init_class_names[setting->choice];
    if (field >= FIELD_ENABLED) return setting->choice ? "true" : "false";
    return setting->node->text;
}

static bool show(struct visitor *visitor, const char *key, const char *value,
                 const papi_value_t *place) {
    papillon_setting_t setting = {visitor->component, key, value,
                                  origin_of(&visitor->scratch, place)};
    bool complete = key && value && setting.origin;
    if (complete) visitor->visit(&setting, visitor->context);
    arena_free(visitor->scratch);
    visitor->scratch = NULL;
    return complete;
}

static bool show_entry(struct visitor *visitor, const struct manifest_entry *entry) {
    visitor->component = entry_name(entry);
    for (enum field field = FIELD_LIBRARY; field < FIELD_OPTIONS; field++) {
        const struct setting *setting = &entry->settings[field];
        bool is_list = field == FIELD_UNPREFIXED_NAMES || field == FIELD_DEVICES;
        if (is_list && !setting->node->line) continue;
        if (!show(visitor, field_names[field], field_text(field, setting), setting->node))
            return false;
    }
    for (const struct manifest_option *option = entry->options; option; option = option->next) {
        const char *key = arena_format(&visitor->scratch, "options.%s", option->key->text);
        if (!show(visitor, key, list_text(&visitor->scratch, option->key->next), option->key))
            return false;
    }
    return true;
}

int papillon_visit_settings(void (*visit)(const papillon_setting_t *setting, void *context),
                            void *context) {
    if (!visit) return fail_null("visit");
    struct manifest *manifest;
    int status = manifest_load(&manifest);
    struct visitor visitor = {.visit = visit, .context = context};
    for (size_t i = 0; status == PAPI_OK && i < manifest->count; i++)
        if (!show_entry(&visitor, manifest->entries[i])) status = fail_no_memory();
    manifest_free(manifest);
    return status;
}
