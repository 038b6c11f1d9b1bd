/* Text that was copied from a web page or a word processor has characters that look like ASCII's,
 * or like nothing. */
#ifndef COMMON_PASTED_H
#define COMMON_PASTED_H

#include "common/utf8.h"

#include <string.h>

/* Returns the length of the character at `text`, and gives what it stands for: a space, a quote, a
 * hyphen, "" if it is invisible, and else NULL. A stray byte is read as Latin-1. */
static inline size_t pasted_character(const char *text, const char **plain) {
    static const struct {
        unsigned first, last;
        char plain[2];
    } table[] = {{0xa0, 0xa0, " "},      {0xad, 0xad, ""},      {0x2000, 0x200a, " "},
                 {0x200b, 0x200f, ""},   {0x2010, 0x2013, "-"}, {0x2018, 0x2019, "'"},
                 {0x201c, 0x201d, "\""}, {0x2028, 0x2029, " "}, {0x202f, 0x202f, " "},
                 {0x205f, 0x205f, " "},  {0x2060, 0x2060, ""},  {0x2212, 0x2212, "-"},
                 {0x3000, 0x3000, " "},  {0xfeff, 0xfeff, ""}};
    unsigned code;
    size_t length = utf8_decode(text, &code);
    *plain = NULL;
    for (size_t i = 0; code >= 0x80 && i < sizeof table / sizeof *table; i++)
        if (code >= table[i].first && code <= table[i].last) *plain = table[i].plain;
    return length ? length : 1;
}

enum pasted_extent { PASTED_BLANKS, PASTED_PUNCTUATION_TOO };

/* Replaces those characters in place, and returns `text`. */
static inline char *pasted_clean(char *text, enum pasted_extent extent) {
    char *end = text;
    for (const char *at = text, *plain; *at;) {
        size_t length = pasted_character(at, &plain);
        if (plain && (*plain <= ' ' || extent == PASTED_PUNCTUATION_TOO))
            end = mempcpy(end, plain, strlen(plain));
        else
            end = (char *)memmove(end, at, length) + length;
        at += length;
    }
    *end = '\0';
    return text;
}

/* As text + strspn(text, characters), on what the text stands for. */
static inline const char *pasted_skip(const char *text, const char *characters) {
    for (const char *plain; *text;) {
        size_t length = pasted_character(text, &plain);
        if (!strchr(characters, plain ? *plain : *text)) break;
        text += length;
    }
    return text;
}

#endif
