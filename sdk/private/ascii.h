/* Letters and their case, whatever the locale of the host program. */
#ifndef CORE_BASE_ASCII_H
#define CORE_BASE_ASCII_H

#include <stdbool.h>
#include <stddef.h>

static inline bool ascii_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline int ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

static inline bool ascii_is_word(char c) {
    return ascii_is_digit(c) || c == '_' || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z');
}

/* Returns the length of `prefix` if `text` begins with it in any letter case, and else 0. */
static inline size_t ascii_prefix(const char *text, const char *prefix) {
    size_t length = 0;
    for (; prefix[length]; length++)
        if (ascii_lower(text[length]) != ascii_lower(prefix[length])) return 0;
    return length;
}

static inline bool ascii_equal(const char *one, const char *other) {
    size_t length = ascii_prefix(one, other);
    return !one[length] && !other[length];
}

#endif
