/* Finds the members of a JSON object or array without parsing them. Parsed JSON takes up to twenty
 * times the size of its text, so a large file is parsed a member at a time. */
#ifndef TOOLS_PAPI_REPORT_SPAN_H
#define TOOLS_PAPI_REPORT_SPAN_H

#include <stdbool.h>

/* Some of a file's bytes. `begin` is NULL for a value that is absent. */
struct span {
    const char *begin, *end;
};

struct members {
    struct span key, value; /* the current one; a key has its quotes, and an array has none */
    const char *fault;      /* where the text stopped being JSON, or NULL */

    struct span rest;
    char closer;
};

struct span span_trimmed(struct span span);
bool span_is_object(struct span span);
bool span_is_array(struct span span);

/* `container` is an object or an array. Only its own punctuation is checked. */
struct members members_of(struct span container);
/* Returns false after the last, or at a fault. */
bool members_next(struct members *members);
bool key_is(const struct members *members, const char *name);

#endif
