/* The keys whose value is a list of words: `unprefixed_names` and `devices`. */
#include "manifest/model.h"

#include <stdio.h>
#include <string.h>

const char *const device_type_names[] = {[PAPI_DEV_TYPE_ID__CPU] = "cpu",
                                         [PAPI_DEV_TYPE_ID__CUDA] = "nvidia_gpu",
                                         [PAPI_DEV_TYPE_ID__ROCM] = "amd_gpu",
                                         NULL};

const char *list_text(struct arena **arena, const papi_value_t *value) {
    if (!value->first) return value->text;
    size_t size = 0;
    FOR_EACH_ITEM (item, value) size += strlen(item->text) + sizeof ", ";
    char *text = arena_take(arena, size), *end = text;
    if (!text) return NULL;
    FOR_EACH_ITEM (item, value) end = stpcpy(stpcpy(end, item->text), item->next ? ", " : "");
    return text;
}

bool list_next_word(const char **text, char *word) {
    *text += strspn(*text, LIST_SEPARATORS);
    size_t length = strcspn(*text, LIST_SEPARATORS);
    snprintf(word, PAPI_HUGE_STR_LEN, "%.*s", (int)length, *text);
    *text += length;
    return length > 0;
}

bool entry_takes_any_name(const struct manifest_entry *entry) {
    return entry->settings[FIELD_UNPREFIXED_NAMES].node->line == 0;
}

bool entry_takes_name(const struct manifest_entry *entry, const char *name) {
    char pattern[PAPI_HUGE_STR_LEN];
    for (const char *rest = entry->settings[FIELD_UNPREFIXED_NAMES].node->text;
         list_next_word(&rest, pattern);)
        if (ascii_matches(pattern, name)) return true;
    return entry_takes_any_name(entry);
}

bool entry_owns_device_type(const struct manifest_entry *entry, int type) {
    char word[PAPI_HUGE_STR_LEN];
    for (const char *rest = entry->settings[FIELD_DEVICES].node->text; list_next_word(&rest, word);)
        if (word_position(word, device_type_names) == type) return true;
    return false;
}
