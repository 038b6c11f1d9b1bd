/* A value in a manifest, with the place where it was written. */
#ifndef CORE_MANIFEST_NODE_H
#define CORE_MANIFEST_NODE_H

#include "base/error.h"
#include "common/ascii.h"
#include <papi_plugin.h>

#include <stddef.h>

/* A node is a papi_value_t. Its `line` is from 1, and 0 for what no file says. `source` is a file's
 * path, a variable's name or "default". */
enum {
    NODE_EMPTY = PAPI_VALUE_EMPTY,
    NODE_TEXT = PAPI_VALUE_TEXT,
    NODE_LIST = PAPI_VALUE_LIST,
    NODE_MAPPING = PAPI_VALUE_MAPPING
};

#define FOR_EACH_ITEM(item, list)                                                                  \
    for (const papi_value_t *(item) = (list)->first; (item); (item) = (item)->next)
#define FOR_EACH_KEY(key, mapping)                                                                 \
    for (const papi_value_t *(key) = (mapping)->first; (key); (key) = (key)->next->next)

/* Fails with a message that begins with the node's place. */
void node_record_error(const papi_value_t *node, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));
#define fail_at(...) (node_record_error(__VA_ARGS__), PAPI_EINVAL)

/* Fails because the node's text is none of `words`, which end in NULL, and names the nearest.
 * `what` is a noun, such as "key". */
void node_record_unknown(const papi_value_t *node, const char *what, const char *const *words);
#define fail_unknown(...) (node_record_unknown(__VA_ARGS__), PAPI_EINVAL)

/* The position of `word`, in any letter case, among `words`, which end in NULL; or -1. */
int word_position(const char *word, const char *const *words);

/* These check the value of `key`. An empty value passes for an empty list or mapping. */
int node_require(const papi_value_t *node, const char *key, int kind);
int node_number(const papi_value_t *node, const char *key, double lowest, double highest,
                double *value);
int node_flag(const papi_value_t *node, const char *key, bool *flag);

#endif
