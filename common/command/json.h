/* Building a tree with Jansson, for the writer of common/json to print. Once new_document has run,
 * running out of memory fails the tool, so no result of Jansson's needs a check. Use these for all
 * text: json_string and json_pack refuse what is not UTF-8. */
#ifndef COMMON_COMMAND_JSON_H
#define COMMON_COMMAND_JSON_H

#include "common/json/json.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Returns {"format_version": 1}. */
json_t *new_document(void);
/* Prints the document, indented, and frees it. The stream's error flag tells of a failure. */
void print_document(json_t *document, FILE *stream);
/* For a document that is too large to build whole: these write a tree, or just what is in it. */
void write_tree(struct json *json, const char *key, json_t *tree);
void write_members(struct json *json, json_t *parent);

/* Returns a string with U+FFFD for each byte that is not UTF-8, or null for NULL. */
json_t *new_text(const char *bytes);

/* Each sets `key` of an object, or appends to an array if `key` is NULL. `put` takes the reference
 * to `value`; it, put_object and put_array return the new member, which the parent owns. */
json_t *put(json_t *parent, const char *key, json_t *value);
json_t *put_object(json_t *parent, const char *key);
json_t *put_array(json_t *parent, const char *key);
void put_text(json_t *parent, const char *key, const char *bytes);
void put_integer(json_t *parent, const char *key, long long value);
void put_real(json_t *parent, const char *key, double value); /* null if it is not finite */
void put_flag(json_t *parent, const char *key, bool value);

#endif
