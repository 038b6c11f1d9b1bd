/* The `options` of a component. */
#include "manifest/model.h"

#include <stdlib.h>
#include <string.h>

/* A single value is a list of one. */
static const papi_value_t *item_at(const papi_value_t *value, size_t index) {
    if (value->kind == NODE_TEXT) return index == 0 ? value : NULL;
    const papi_value_t *item = value->first;
    for (; item && index > 0; index--) item = item->next;
    return item;
}

static bool same_value(const papi_value_t *one, const papi_value_t *other) {
    if (one->kind != other->kind || strcmp(one->text, other->text) != 0) return false;
    for (one = one->first, other = other->first; one && other; one = one->next, other = other->next)
        if (!same_value(one, other)) return false;
    return !one && !other;
}

static int check_option(const papi_value_t *options, const papi_value_t *key) {
    static const char *const switches[] = {"enabled", "locked", NULL};
    if (!*key->text) return fail_at(key, "an option needs a name");
    if (word_position(key->text, switches) >= 0)
        return fail_at(key, "`%s` is under `options`; indent it as far as `name`", key->text);
    FOR_EACH_KEY (earlier, options) {
        if (earlier == key) break;
        if (ascii_equal(earlier->text, key->text)) return fail_duplicate(key, "option", earlier);
    }
    int count = 0;
    FOR_EACH_ITEM (item, key->next)
        if (++count > MANIFEST_MAX_ITEMS)
            return fail_at(item, "`%.80s` may be a list of up to %d values", key->text,
                           MANIFEST_MAX_ITEMS);
    return PAPI_OK;
}

static int require_flat(const papi_value_t *key) {
    const papi_value_t *value = key->next, *wrong = value->kind == NODE_MAPPING ? value : NULL;
    for (const papi_value_t *item = value->first; item && !wrong; item = item->next)
        if (item->kind != NODE_TEXT) wrong = item;
    if (!wrong) return PAPI_OK;
    return fail_at(wrong, "`%.80s` must be a single value or a list of single values", key->text);
}

static int merge_option(struct arena **arena, struct manifest_entry *entry, const papi_value_t *key,
                        const papi_value_t *lock) {
    struct manifest_option **link = &entry->options;
    int position = 0;
    for (; *link && !ascii_equal((*link)->key->text, key->text); link = &(*link)->next) position++;
    if (lock && *link && same_value((*link)->key->next, key->next)) return PAPI_OK;
    if (lock) return fail_locked(key, key->text, lock);
    if (position == MANIFEST_MAX_OPTIONS)
        return fail_at(key, "a component may have %d options at most", MANIFEST_MAX_OPTIONS);
    if (!*link) *link = arena_take(arena, sizeof **link);
    if (!*link) return fail_no_memory();
    (*link)->key = key;
    return PAPI_OK;
}

int entry_merge_options(struct arena **arena, struct manifest_entry *entry,
                        const papi_value_t *options, const papi_value_t *lock) {
    int status = node_require(options, "options", NODE_MAPPING);
    if (status != PAPI_OK) return status;
    FOR_EACH_KEY (key, options) {
        status = check_option(options, key);
        if (status == PAPI_OK) status = merge_option(arena, entry, key, lock);
        if (status != PAPI_OK) break;
    }
    return status;
}

/* An option that is left empty counts as absent, so a later layer can take one back. */
const papi_value_t *entry_option_value(const struct manifest_entry *entry, const char *key) {
    for (const struct manifest_option *option = entry->options; option; option = option->next)
        if (ascii_equal(option->key->text, key) && option->key->next->kind != NODE_EMPTY)
            return option->key->next;
    return NULL;
}

const char *entry_option(const struct manifest_entry *entry, const char *key, size_t index) {
    const papi_value_t *value = entry_option_value(entry, key),
                       *item = value ? item_at(value, index) : NULL;
    return item ? item->text : NULL;
}

int entry_option_flag(const struct manifest_entry *entry, const char *key, int *value) {
    const papi_value_t *node = entry_option_value(entry, key);
    if (!node) return PAPI_OK;
    bool flag = false;
    int status = node_flag(node, key, &flag);
    if (status == PAPI_OK) *value = flag;
    return status;
}

int entry_option_number(const struct manifest_entry *entry, const char *key, double lowest,
                        double highest, double *value) {
    const papi_value_t *node = entry_option_value(entry, key);
    if (!node) return PAPI_OK;
    return node_number(node, key, lowest, highest, value);
}

int entry_check_options(const struct manifest_entry *entry, const char *const *known,
                        const char *const *nested) {
    for (const struct manifest_option *option = entry->options; option; option = option->next) {
        if (known && word_position(option->key->text, known) < 0)
            return fail_unknown(option->key, "option", known);
        bool may_nest = nested && word_position(option->key->text, nested) >= 0;
        if (!may_nest && require_flat(option->key) != PAPI_OK) return PAPI_EINVAL;
    }
    return PAPI_OK;
}
