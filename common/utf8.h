#ifndef COMMON_UTF8_H
#define COMMON_UTF8_H

#include <stdbool.h>
#include <stddef.h>

/* Gives the character at `text`, and returns its length in bytes. Returns 0 for a byte that begins
 * no valid character, and gives that byte. */
static inline size_t utf8_decode(const char *text, unsigned *character) {
    static const unsigned lowest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *at = (const unsigned char *)text;
    *character = *at;
    if (*at < 0x80) return 1;
    size_t length = *at >= 0xf8 ? 0 : *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : *at >= 0xc0 ? 2 : 0;
    unsigned code = *at & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    if (length == 0 || code < lowest[length] || code > 0x10ffff || is_surrogate) return 0;
    *character = code;
    return length;
}

/* Whether a terminal may take the character for a command. */
static inline bool utf8_is_control(unsigned character) {
    return character < ' ' || (character >= 0x7f && character < 0xa0);
}

#endif
