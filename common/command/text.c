#include "common/command/text.h"

#include <stdbool.h>
#include <string.h>

static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

int next_line(const char **text, size_t width) {
    const char *line = *text;
    size_t length = strcspn(line, "\n");
    if (length > width) {
        const char *space = memrchr(line + 1, ' ', width);
        length = space ? (size_t)(space - line) : width;
        while (length > 1 && continues_character(line[length])) length--;
    }
    *text = line + length + (line[length] == '\n' ? 1 : strspn(line + length, " "));
    return (int)length;
}

void print_filled(FILE *stream, const char *text, int indent) {
    for (int margin = 0; *text; margin = indent) {
        const char *line = text;
        int length = next_line(&text, *line == ' ' ? strlen(line) : (size_t)(PAGE_WIDTH - indent));
        fprintf(stream, "%*s%.*s\n", length ? margin : 0, "", length, line);
    }
}

void print_rule(char mark, size_t width) {
    char rule[PAGE_WIDTH];
    memset(rule, mark, sizeof rule);
    printf("%.*s\n", (int)(width < sizeof rule ? width : sizeof rule), rule);
}
