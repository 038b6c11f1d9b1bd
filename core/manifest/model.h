/* How the merged manifest is kept, for the files of this folder. */
#ifndef CORE_MANIFEST_MODEL_H
#define CORE_MANIFEST_MODEL_H

#include "common/arena/arena.h"
#include "manifest/manifest.h"
#include "manifest/node.h"

enum {
    MANIFEST_MAX_BYTES = 256 * 1024,
    MANIFEST_MAX_FILES = 1024,
    MANIFEST_MAX_OPTIONS = 256,
    MANIFEST_MAX_ITEMS = 4096,
};

enum field {
    FIELD_NAME,
    FIELD_LIBRARY,
    FIELD_DESCRIPTION,
    FIELD_UNPREFIXED_NAMES, /* these two are lists, which are kept as one text */
    FIELD_DEVICES,
    FIELD_INIT_CLASS,
    FIELD_ENABLED,
    FIELD_LAZY,
    FIELD_LOCKED,
    FIELD_OPTIONS,
    FIELD_COUNT
};

#define LIST_SEPARATORS ", \t\r\n"

/* These end in NULL. */
extern const char *const field_names[FIELD_COUNT + 1];
extern const char *const init_class_names[], *const device_type_names[];

struct setting {
    const papi_value_t *node;
    /* For a flag 0 or 1, and for init_class the class. */
    int choice;
};

struct manifest_option {
    const papi_value_t *key; /* its `next` is the value */
    struct manifest_option *next;
};

struct manifest_entry {
    struct setting settings[FIELD_OPTIONS];
    struct manifest_option *options;
    const char *disabled_by;
    /* The name where it last stood, and in which document, to tell a duplicate. */
    const papi_value_t *last_name, *last_document;
};

struct absent_names {
    const papi_value_t *list;
    const struct absent_names *older;
};

struct manifest {
    struct arena *arena;
    struct manifest_entry *entries[MANIFEST_MAX_COMPONENTS];
    size_t count, file_count;
    const struct absent_names *absent;
    /* The layers from here on come from the environment, and locks bind them. */
    bool in_user_layers;
};

/* Lays the text of one file over the manifest. `source` must last as long as the manifest. */
int manifest_merge(struct manifest *manifest, const char *source, const char *text, size_t size);
/* Likewise for the value of a variable that names components to disable. */
int manifest_disable(struct manifest *manifest, const char *variable, const char *names);
/* After the last layer. */
int manifest_finish(struct manifest *manifest);

/* Merges the `options` mapping of one layer. `lock` is the node that forbids changes, or NULL. */
int entry_merge_options(struct arena **arena, struct manifest_entry *entry,
                        const papi_value_t *options, const papi_value_t *lock);

/* Copies the next word of a list field's text, cut to PAPI_HUGE_STR_LEN bytes, and moves `*text`
 * past it. Returns false at the end. */
bool list_next_word(const char **text, char *word);
/* A list's items joined with ", ", or a single value's text. NULL when memory is out. */
const char *list_text(struct arena **arena, const papi_value_t *value);

#define fail_locked(node, key, lock)                                                               \
    fail_at(node, "`%.80s` cannot be changed here, since %s:%d locks this component", key,         \
            (lock)->source, (lock)->line)
#define fail_duplicate(node, what, earlier)                                                        \
    fail_at(node, "duplicate %s `%.80s`; the first is on line %d", what, (node)->text,             \
            (earlier)->line)

/* "FILE:LINE" or a variable's name; NULL when memory is out. */
static inline const char *origin_of(struct arena **arena, const papi_value_t *node) {
    return node->line ? arena_format(arena, "%s:%d", node->source, node->line) : node->source;
}

#endif
