#include "common/command/csv.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static bool would_be_converted(const char *text) {
    text += strspn(text, " \t\r\n");
    bool is_formula = *text && strchr("=+-@", *text);
    return is_formula ||
           (isdigit((unsigned char)*text) && !text[strspn(text, "0123456789.,:/-+eE% ")]);
}

static void print_field(FILE *stream, const char *text, bool is_quoted) {
    fprintf(stream, ",%s%s", is_quoted ? "\"" : "", would_be_converted(text) ? "'" : "");
    for (; *text; text++) fprintf(stream, *text == '"' ? "%c\"" : "%c", *text);
    if (is_quoted) putc('"', stream);
}

void print_csv_text(FILE *stream, const char *text) {
    print_field(stream, text, strpbrk(text, ",;\t\"\r\n"));
}

void print_quoted_csv_text(FILE *stream, const char *text) { print_field(stream, text, *text); }
