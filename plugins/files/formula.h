/* A formula over the names of events, in the library's form. */
#ifndef PLUGINS_FILES_FORMULA_H
#define PLUGINS_FILES_FORMULA_H

#include <papi.h>
#include <stdbool.h>

enum { MOST_TERMS = 12 };

struct formula {
    char text[4 * PAPI_HUGE_STR_LEN]; /* with N0, N1 and so on */
    char names[MOST_TERMS][PAPI_2MAX_STR_LEN];
    const char *terms[MOST_TERMS + 1];
    size_t count;
};

/* A name is in braces or else made of letters, digits, `_`, `.`, `:` and parts such as $1. `text`
 * has fewer than PAPI_HUGE_STR_LEN bytes. Returns false for too many names. */
bool formula_translate(const char *text, struct formula *formula);

#endif
