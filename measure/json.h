/* JSON written as it goes: a report may have millions of records, and libpapi is loaded by many
 * programs that write none, so this takes the place of a library that builds a tree. */
#ifndef MEASURE_JSON_H
#define MEASURE_JSON_H

#include <stdbool.h>
#include <stdio.h>

struct json {
    FILE *stream;
    int depth;
    int flat_depth; /* containers deeper than this stay on one line */
    bool has_member;
};

/* `key` is NULL in an array and at the top. `bracket` is one of {[ to open, and }] to close. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

void json_text(struct json *json, const char *key, const char *text);
/* Writes null if it is not finite. */
void json_number(struct json *json, const char *key, double number);
/* `literal` is a number that is already text. */
void json_literal(struct json *json, const char *key, const char *literal);

/* Writes the fewest digits that keep the value, with a point in any locale, and returns `text`. */
enum { NUMBER_SIZE = 32 };
char *number_text(double number, char text[NUMBER_SIZE]);

#endif
