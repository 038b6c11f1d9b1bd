#include "common/command/json.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/command/tool.h"
#include "common/utf8.h"

enum { FORMAT_VERSION = 1 };
static const char replacement[] = "\xef\xbf\xbd";

static void *allocate(size_t size) { return tool_resize(NULL, size, 1); }

json_t *new_document(void) {
    json_set_alloc_funcs(allocate, free);
    json_t *document = json_object();
    put_integer(document, "format_version", FORMAT_VERSION);
    return document;
}

/* The digits past the 15th of a computed figure are rounding errors. */
static void write_real(struct json *json, const char *key, double real) {
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%.15g", real);
    json_literal(json, key, text);
}

void write_members(struct json *json, json_t *parent) {
    const char *key;
    size_t index;
    json_t *member;
    json_object_foreach(parent, key, member) write_tree(json, key, member);
    json_array_foreach(parent, index, member) write_tree(json, NULL, member);
}

void write_tree(struct json *json, const char *key, json_t *tree) {
    if (json_is_object(tree) || json_is_array(tree)) {
        json_open(json, key, json_is_object(tree) ? '{' : '[');
        write_members(json, tree);
        json_close(json, json_is_object(tree) ? '}' : ']');
    } else if (json_is_string(tree)) {
        json_text(json, key, json_string_value(tree));
    } else if (json_is_integer(tree)) {
        json_whole(json, key, json_integer_value(tree));
    } else if (json_is_real(tree)) {
        write_real(json, key, json_real_value(tree));
    } else {
        json_literal(json, key,
                     json_is_true(tree)    ? "true"
                     : json_is_false(tree) ? "false"
                                           : "null");
    }
}

void print_document(json_t *document, FILE *stream) {
    write_tree(&(struct json){.stream = stream, .flat_depth = INT_MAX}, NULL, document);
    json_decref(document);
}

json_t *new_text(const char *bytes) {
    json_t *text = bytes ? json_string(bytes) : json_null();
    if (text || !bytes) return text;
    char *valid = tool_allocate(strlen(bytes), sizeof replacement), *end = valid;
    while (*bytes) {
        size_t length = utf8_decode(bytes, &(unsigned){0});
        end = length ? mempcpy(end, bytes, length) : stpcpy(end, replacement);
        bytes += length ? length : 1;
    }
    text = json_string(valid);
    free(valid);
    return text;
}

json_t *put(json_t *parent, const char *key, json_t *value) {
    json_t *name = new_text(key);
    if (key)
        json_object_set_new(parent, json_string_value(name), value);
    else
        json_array_append_new(parent, value);
    json_decref(name);
    return value;
}

json_t *put_object(json_t *parent, const char *key) { return put(parent, key, json_object()); }

json_t *put_array(json_t *parent, const char *key) { return put(parent, key, json_array()); }

void put_text(json_t *parent, const char *key, const char *bytes) {
    put(parent, key, new_text(bytes));
}

void put_integer(json_t *parent, const char *key, long long value) {
    put(parent, key, json_integer(value));
}

void put_real(json_t *parent, const char *key, double value) {
    put(parent, key, isfinite(value) ? json_real(value) : json_null());
}

void put_flag(json_t *parent, const char *key, bool value) {
    put(parent, key, json_boolean(value));
}
