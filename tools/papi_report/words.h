/* Names and numbers as people read them. The locale's characters must be UTF-8. */
#ifndef TOOLS_PAPI_REPORT_WORDS_H
#define TOOLS_PAPI_REPORT_WORDS_H

#include "common/json/json.h"
#include <stdbool.h>
#include <stddef.h>

/* Returns a copy in which control characters and stray bytes are spelt out, as in \x1b. */
char *printable(const char *text);

/* The columns that printable text takes on a terminal. */
size_t width_of(const char *text);

/* Whole numbers in full, and others to four digits or so. NAN gives "". Returns `text`. */
char *show_number(long double number, bool groups_digits, char text[NUMBER_SIZE]);

/* "s" unless `count` is 1. */
const char *plural(size_t count);

#endif
