/* A value in a manifest, with the place where it was written. */
#ifndef CORE_MANIFEST_NODE_H
#define CORE_MANIFEST_NODE_H

#include "base/error.h"
#include "common/ascii.h"

#include <stddef.h>

enum node_kind { NODE_EMPTY, NODE_TEXT, NODE_LIST, NODE_MAPPING };

struct node {
    enum node_kind kind;
    int line;                 /* from 1; 0 for what no file says */
    const char *source;       /* a file's path, a variable's name or "default" */
    const char *text;         /* "" unless it is NODE_TEXT */
    const struct node *first; /* a list's items, or a mapping's keys and values by turns */
    const struct node *next;  /* so a key's `next` is its value */
};

#define FOR_EACH_ITEM(item, list)                                                                  \
    for (const struct node *(item) = (list)->first; (item); (item) = (item)->next)
#define FOR_EACH_KEY(key, mapping)                                                                 \
    for (const struct node *(key) = (mapping)->first; (key); (key) = (key)->next->next)

/* Fails with a message that begins with the node's place. */
void node_record_error(const struct node *node, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));
#define fail_at(...) (node_record_error(__VA_ARGS__), PAPI_EINVAL)

/* Fails because the node's text is none of `words`, which end in NULL, and names the nearest.
 * `what` is a noun, such as "key". */
void node_record_unknown(const struct node *node, const char *what, const char *const *words);
#define fail_unknown(...) (node_record_unknown(__VA_ARGS__), PAPI_EINVAL)

/* The position of `word`, in any letter case, among `words`, which end in NULL; or -1. */
int word_position(const char *word, const char *const *words);

/* These check the value of `key`. An empty value passes for an empty list or mapping. */
int node_require(const struct node *node, const char *key, enum node_kind kind);
int node_flag(const struct node *node, const char *key, bool *flag);

#endif
