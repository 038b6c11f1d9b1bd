#include "csv.h"

#include <stdbool.h>
#include <string.h>

void print_csv_text(FILE *stream, const char *text) {
    char first = text[strspn(text, " \t\r\n")];
    bool looks_active = first && strchr("=+-@", first), is_quoted = strpbrk(text, ",;\t\"\r\n");
    fprintf(stream, ",%s%s", is_quoted ? "\"" : "", looks_active ? "'" : "");
    for (; *text; text++) fprintf(stream, *text == '"' ? "%c\"" : "%c", *text);
    if (is_quoted) putc('"', stream);
}
