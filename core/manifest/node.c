#include "manifest/node.h"

#include <locale.h>
#include <papillon.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void node_record_error(const papi_value_t *node, const char *format, ...) {
    char cause[DETAIL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (node->line)
        papillon_fail(PAPI_EINVAL, "%s:%d: %s", node->source, node->line, cause);
    else
        papillon_fail(PAPI_EINVAL, "%s: %s", node->source, cause);
}

static const char *nearest_word(const char *word, const char *const *words) {
    const char *nearest = *words;
    for (; *words; words++)
        if (papillon_name_distance(word, *words) < papillon_name_distance(word, nearest))
            nearest = *words;
    return nearest;
}

void node_record_unknown(const papi_value_t *node, const char *what, const char *const *words) {
    if (!*words) {
        node_record_error(node, "unknown %s `%.80s`: there are none", what, node->text);
        return;
    }
    char choices[DETAIL_SIZE / 2];
    size_t used = 0;
    for (const char *const *word = words; *word && used < sizeof choices; word++)
        used += (size_t)snprintf(choices + used, sizeof choices - used, "%s%s", used ? ", " : "",
                                 *word);
    node_record_error(node, "unknown %s `%.80s`; did you mean `%s`? The choices are: %s", what,
                      node->text, nearest_word(node->text, words), choices);
}

int word_position(const char *word, const char *const *words) {
    for (int position = 0; words[position]; position++)
        if (ascii_equal(word, words[position])) return position;
    return -1;
}

int node_require(const papi_value_t *node, const char *key, int kind) {
    static const char *const shapes[] = {
        [NODE_EMPTY] = "empty",
        [NODE_TEXT] = "a single value",
        [NODE_LIST] = "a list (items that begin with `- `)",
        [NODE_MAPPING] = "a mapping (`key: value` pairs, with a space after the colon)"};
    if (node->kind == kind || (node->kind == NODE_EMPTY && kind != NODE_TEXT)) return PAPI_OK;
    if (node->kind == NODE_TEXT)
        return fail_at(node, "`%s` must be %s, not `%.80s`", key, shapes[kind], node->text);
    return fail_at(node, "`%s` must be %s, not %s", key, shapes[kind], shapes[node->kind]);
}

int node_flag(const papi_value_t *node, const char *key, bool *flag) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    static const char *const letters[] = {"n", "y", "0", "1", NULL};
    int position = word_position(node->text, words);
    if (position < 0) position = word_position(node->text, letters);
    if (position >= 0) {
        *flag = position % 2;
        return PAPI_OK;
    }
    if (!*node->text) return fail_at(node, "`%s` must be true or false", key);
    return fail_at(node, "`%s` must be true or false, not `%.80s`; did you mean `%s`?", key,
                   node->text, nearest_word(node->text, words));
}

int node_number(const papi_value_t *node, const char *key, double lowest, double highest,
                double *value) {
    int status = node_require(node, key, NODE_TEXT);
    if (status != PAPI_OK) return status;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain) return fail_no_memory();
    locale_t programs = uselocale(plain);
    char *end;
    double number = strtod(node->text, &end);
    if (end != node->text && !*end && number >= lowest && number <= highest)
        *value = number;
    else
        status = fail_at(node, "`%s` must be a number from %.15g to %.15g, not `%.80s`", key,
                         lowest, highest, node->text);
    uselocale(programs);
    freelocale(plain);
    return status;
}
