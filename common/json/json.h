/* The JSON writer. It writes as it goes, since a report may have millions of records. On a
 * descriptor it neither allocates nor locks, so a signal handler may use it. */
#ifndef COMMON_JSON_JSON_H
#define COMMON_JSON_JSON_H

#include <stdbool.h>
#include <stdio.h>

/* Set `stream`, or else `descriptor`, `buffer` and `size`. The rest starts as 0. */
struct json {
    FILE *stream; /* its error flag tells of a failure */
    int descriptor;
    char *buffer;
    size_t size, used;
    int error; /* the errno value of the first write to the descriptor that failed */
    int depth;
    int flat_depth; /* containers deeper than this stay on one line */
    bool has_member;
};

/* `key` is NULL in an array and at the top. `bracket` is one of {[ to open, and }] to close.
 * Closing the outermost ends the line, and empties the buffer. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

/* A byte that is not part of valid UTF-8 stands as the character of that number. */
void json_text(struct json *json, const char *key, const char *text);
void json_whole(struct json *json, const char *key, long long number);
/* Writes null if it is not finite. */
void json_number(struct json *json, const char *key, double number);
/* `literal` is already JSON, such as a number or `true`. */
void json_literal(struct json *json, const char *key, const char *literal);

/* Writes the fewest digits that keep the value, with a point in any locale, and returns `text`. */
enum { NUMBER_SIZE = 48 };
char *number_text(double number, char text[NUMBER_SIZE]);

#endif
