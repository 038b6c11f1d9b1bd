/* What a manifest may say, and how one layer is laid over the others. */
#include "manifest/model.h"
#include "manifest/yaml_reader.h"

#include <papillon.h>
#include <string.h>

const char *const field_names[] = {"name",    "library",    "description", "unprefixed_names",
                                   "devices", "init_class", "enabled",     "lazy",
                                   "locked",  "options",    NULL};
const char *const init_class_names[] = {
    [INIT_BEFORE_THREADS] = "before_threads", [INIT_AFTER_THREADS] = "after_threads", NULL};

static const papi_value_t by_default = {.source = "default", .text = ""};

/* Sets found[i] to the key that spells names[i]. Any other key, or one given twice, fails. */
static int find_keys(const papi_value_t *mapping, const char *const *names,
                     const papi_value_t **found) {
    FOR_EACH_KEY (key, mapping) {
        int position = word_position(key->text, names);
        if (position < 0) return fail_unknown(key, "key", names);
        if (found[position]) return fail_duplicate(key, "key", found[position]);
        found[position] = key;
    }
    return PAPI_OK;
}

static int check_name(const papi_value_t *name) {
    int status = node_require(name, "name", NODE_TEXT);
    if (status != PAPI_OK) return status;
    size_t length = strspn(name->text, "abcdefghijklmnopqrstuvwxyz"
                                       "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    if (length > 0 && length < PAPI_MIN_STR_LEN && !name->text[length]) return PAPI_OK;
    return fail_at(name, "`%.80s` is no name: use 1 to %d letters, digits, `_`, `-` and `.`",
                   name->text, PAPI_MIN_STR_LEN - 1);
}

static struct manifest_entry *entry_named(const struct manifest *manifest, const char *name) {
    for (size_t i = 0; i < manifest->count; i++)
        if (ascii_equal(entry_name(manifest->entries[i]), name)) return manifest->entries[i];
    return NULL;
}

static int add_entry(struct manifest *manifest, const papi_value_t *name,
                     struct manifest_entry **added) {
    if (manifest->count == MANIFEST_MAX_COMPONENTS)
        return fail_at(name, "there may be %d components at most", MANIFEST_MAX_COMPONENTS);
    struct manifest_entry *entry = arena_take(&manifest->arena, sizeof *entry);
    if (!entry) return fail_no_memory();
    for (int field = 0; field < FIELD_OPTIONS; field++) entry->settings[field].node = &by_default;
    entry->settings[FIELD_NAME].node = name;
    entry->settings[FIELD_INIT_CLASS].choice = INIT_AFTER_THREADS;
    entry->settings[FIELD_ENABLED].choice = true;
    *added = manifest->entries[manifest->count++] = entry;
    return PAPI_OK;
}

static int read_choice(enum field field, const papi_value_t *value, int *choice) {
    if (field >= FIELD_ENABLED) {
        bool flag = false;
        int status = node_flag(value, field_names[field], &flag);
        *choice = flag;
        return status;
    }
    if (field == FIELD_DESCRIPTION && value->kind == NODE_EMPTY) return PAPI_OK;
    int status = node_require(value, field_names[field], NODE_TEXT);
    if (status != PAPI_OK || field != FIELD_INIT_CLASS) return status;
    *choice = word_position(value->text, init_class_names);
    return *choice < 0 ? fail_unknown(value, "init_class", init_class_names) : PAPI_OK;
}

/* Replaces a list, or words in one text, with a node that has them as its text. */
static int read_list(struct arena **arena, enum field field, const papi_value_t **value) {
    const papi_value_t *list = *value;
    bool has_words = list->kind != NODE_MAPPING;
    FOR_EACH_ITEM (item, list) has_words &= item->kind == NODE_TEXT;
    if (!has_words) return fail_at(list, "`%s` must be a list of words", field_names[field]);
    papi_value_t *joined = arena_take(arena, sizeof *joined);
    const char *text = list_text(arena, list);
    if (!joined || !text) return fail_no_memory();
    *joined = (papi_value_t){NODE_TEXT, list->line, list->source, .text = text};
    *value = joined;
    char word[PAPI_HUGE_STR_LEN];
    while (field == FIELD_DEVICES && list_next_word(&text, word))
        if (word_position(word, device_type_names) < 0)
            return fail_unknown(&(papi_value_t){NODE_TEXT, list->line, list->source, .text = word},
                                "device type", device_type_names);
    return PAPI_OK;
}

static int merge_field(struct arena **arena, struct manifest_entry *entry, enum field field,
                       const papi_value_t *value, const papi_value_t *lock) {
    struct setting *setting = &entry->settings[field];
    bool is_list = field == FIELD_UNPREFIXED_NAMES || field == FIELD_DEVICES;
    int choice = 0;
    int status = is_list ? read_list(arena, field, &value) : read_choice(field, value, &choice);
    if (status != PAPI_OK) return status;
    if (lock) {
        if (field >= FIELD_INIT_CLASS ? choice == setting->choice
                                      : strcmp(value->text, setting->node->text) == 0)
            return PAPI_OK;
        bool switches_off = field == FIELD_ENABLED && !choice;
        if (!switches_off) return fail_locked(value, field_names[field], lock);
    }
    /* Another library has other names. */
    if (field == FIELD_LIBRARY && strcmp(value->text, setting->node->text) != 0)
        entry->settings[FIELD_UNPREFIXED_NAMES].node = &by_default;
    *setting = (struct setting){value, choice};
    return PAPI_OK;
}

static int merge_entry(struct manifest *manifest, const papi_value_t *document,
                       const papi_value_t *item) {
    if (item->kind != NODE_MAPPING)
        return fail_at(item, "each component must be a mapping, such as `- name: %.80s`",
                       *item->text ? item->text : "NAME");
    const papi_value_t *keys[FIELD_COUNT] = {0};
    int status = find_keys(item, field_names, keys);
    if (status != PAPI_OK) return status;
    if (!keys[FIELD_NAME])
        return fail_at(item, "this component has no `name`; only its first key takes a `- `");
    const papi_value_t *name = keys[FIELD_NAME]->next;
    status = check_name(name);
    if (status != PAPI_OK) return status;

    struct manifest_entry *entry = entry_named(manifest, name->text);
    if (!entry) status = add_entry(manifest, name, &entry);
    if (status != PAPI_OK) return status;
    if (entry->last_document == document)
        return fail_duplicate(name, "component", entry->last_name);
    entry->last_document = document;
    entry->last_name = name;

    struct setting locked = entry->settings[FIELD_LOCKED];
    const papi_value_t *lock = locked.choice && manifest->in_user_layers ? locked.node : NULL;
    for (enum field field = FIELD_LIBRARY; field < FIELD_OPTIONS && status == PAPI_OK; field++)
        if (keys[field])
            status = merge_field(&manifest->arena, entry, field, keys[field]->next, lock);
    if (status != PAPI_OK || !keys[FIELD_OPTIONS]) return status;
    return entry_merge_options(&manifest->arena, entry, keys[FIELD_OPTIONS]->next, lock);
}

/* Comes before every other check, since a newer format explains whatever else is unknown. */
static int check_version(const papi_value_t *document) {
    static const char *const known[] = {"1", "1.0", NULL};
    FOR_EACH_KEY (key, document) {
        const papi_value_t *value = key->next;
        if (!ascii_equal(key->text, "version") || word_position(value->text, known) >= 0) continue;
        return fail_at(value,
                       "this library reads `version: 1`, not `version: %.80s`; a newer "
                       "format needs a newer library",
                       value->text);
    }
    return PAPI_OK;
}

static int add_absent(struct manifest *manifest, const papi_value_t *list) {
    int status = node_require(list, "absent", NODE_LIST);
    if (status != PAPI_OK) return status;
    FOR_EACH_ITEM (name, list) {
        if (name->kind != NODE_TEXT) return fail_at(name, "`absent` must be a list of names");
    }
    struct absent_names *names = arena_take(&manifest->arena, sizeof *names);
    if (!names) return fail_no_memory();
    *names = (struct absent_names){list, manifest->absent};
    manifest->absent = names;
    return PAPI_OK;
}

static int merge_document(struct manifest *manifest, const papi_value_t *document) {
    enum { FORMAT, COMPONENTS, ABSENT, KEY_COUNT };
    static const char *const names[] = {"version", "components", "absent", NULL};
    if (document->kind == NODE_TEXT || document->kind == NODE_LIST)
        return fail_at(document, "a manifest must be a mapping, such as "
                                 "`components: [{name: NAME, enabled: false}]`");
    const papi_value_t *keys[KEY_COUNT] = {0};
    int status = check_version(document);
    if (status == PAPI_OK) status = find_keys(document, names, keys);
    if (status == PAPI_OK && keys[ABSENT]) status = add_absent(manifest, keys[ABSENT]->next);
    if (status != PAPI_OK || !keys[COMPONENTS]) return status;

    const papi_value_t *components = keys[COMPONENTS]->next;
    status = node_require(components, "components", NODE_LIST);
    for (const papi_value_t *item = components->first; item && status == PAPI_OK; item = item->next)
        status = merge_entry(manifest, document, item);
    return status;
}

int manifest_merge(struct manifest *manifest, const char *source, const char *text, size_t size) {
    papi_value_t documents;
    int status = read_yaml(&manifest->arena, source, text, size, &documents);
    for (const papi_value_t *next = documents.first; next && status == PAPI_OK; next = next->next)
        status = merge_document(manifest, next);
    if (status != PAPI_EINVAL || !memmem(text, size, "\xc2\xa0", 2)) return status;
    return failure(PAPI_EINVAL, "%s (the file has no-break spaces, which YAML takes for letters)",
                   papillon_error_detail());
}

static bool has_library(const struct manifest_entry *entry) {
    return *entry->settings[FIELD_LIBRARY].node->text;
}

static int unknown_component(const struct manifest *manifest, const papi_value_t *name,
                             const char *remedy) {
    const char *names[MANIFEST_MAX_COMPONENTS + 1] = {0}, **end = names;
    for (size_t i = 0; i < manifest->count; i++)
        if (has_library(manifest->entries[i])) *end++ = entry_name(manifest->entries[i]);
    papillon_mute_errors();
    node_record_unknown(name, "component", names);
    papillon_unmute_errors();
    return failure(PAPI_EINVAL, "%s. %s", papillon_error_detail(), remedy);
}

static bool is_absent(const struct manifest *manifest, const char *name) {
    for (const struct absent_names *names = manifest->absent; names; names = names->older)
        FOR_EACH_ITEM (item, names->list) {
            if (ascii_equal(item->text, name)) return true;
        }
    return false;
}

int manifest_disable(struct manifest *manifest, const char *variable, const char *names) {
    static const char separators[] = ",:; \t\r\n\"'";
    papi_value_t *origin = arena_take(&manifest->arena, sizeof *origin);
    char *copy = arena_format(&manifest->arena, "%s", names), *rest;
    if (!origin || !copy) return fail_no_memory();
    *origin = (papi_value_t){.source = variable, .text = ""};
    for (char *name = strtok_r(copy, separators, &rest); name;
         name = strtok_r(NULL, separators, &rest)) {
        struct manifest_entry *entry = entry_named(manifest, name);
        if (!entry && !is_absent(manifest, name))
            return unknown_component(manifest, &(papi_value_t){.source = variable, .text = name},
                                     "A manifest's `absent` list can allow other names.");
        /* A file's word stays, since unsetting the variable would not enable the component. */
        if (entry && entry->settings[FIELD_ENABLED].choice)
            entry->settings[FIELD_ENABLED] = (struct setting){origin, false};
    }
    return PAPI_OK;
}

int manifest_finish(struct manifest *manifest) {
    for (size_t i = 0; i < manifest->count; i++) {
        struct manifest_entry *entry = manifest->entries[i];
        if (!has_library(entry))
            return unknown_component(manifest, entry->settings[FIELD_NAME].node,
                                     "A new component needs a `library`.");
        if (entry->settings[FIELD_ENABLED].choice) continue;
        entry->disabled_by = origin_of(&manifest->arena, entry->settings[FIELD_ENABLED].node);
        if (!entry->disabled_by) return fail_no_memory();
    }
    return PAPI_OK;
}
