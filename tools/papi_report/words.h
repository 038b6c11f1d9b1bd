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

/* The same, but as 12.35M from ten million on. */
char *show_briefly(long double number, bool groups_digits, char text[NUMBER_SIZE]);

/* No line for people is wider. */
enum { LINE_WIDTH = 100 };

/* Prints printable text from column `at` to the end of its last line. Further lines begin at
 * `indent`. */
void print_wrapped(const char *text, size_t at, size_t indent);

/* "s" unless `count` is 1. */
const char *plural(size_t count);

#endif
