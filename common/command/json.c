#include "common/command/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/command/tool.h"

enum { FORMAT_VERSION = 1, LONGEST_CHARACTER = 4, DIGITS = 15 };
static const char replacement[] = "\xef\xbf\xbd";

static void *allocate(size_t size) { return tool_resize(NULL, size, 1); }

json_t *new_document(void) {
    json_set_alloc_funcs(allocate, free);
    json_t *document = json_object();
    put_integer(document, "format_version", FORMAT_VERSION);
    return document;
}

void print_document(json_t *document, FILE *stream) {
    json_dumpf(document, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(DIGITS));
    fputc('\n', stream);
    json_decref(document);
}

/* Returns 0 if no character begins here. Jansson is the judge, so that it takes the result. */
static size_t character_length(const char *bytes) {
    for (size_t length = 1; length <= LONGEST_CHARACTER && bytes[length - 1]; length++) {
        json_t *character = json_stringn(bytes, length);
        if (!character) continue;
        json_decref(character);
        return length;
    }
    return 0;
}

json_t *new_text(const char *bytes) {
    json_t *text = bytes ? json_string(bytes) : json_null();
    if (text || !bytes) return text;
    char *valid = tool_allocate(strlen(bytes), sizeof replacement), *end = valid;
    while (*bytes) {
        size_t length = character_length(bytes);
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
