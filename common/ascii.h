/* Letters and their case, whatever the locale of the host program: in a Turkish one, strcasecmp
 * tells I from i. All of this tree uses it; it is not installed. */
#ifndef COMMON_ASCII_H
#define COMMON_ASCII_H

#include <fnmatch.h>
#include <locale.h>
#include <regex.h>
#include <stdbool.h>
#include <stddef.h>

static inline bool ascii_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline int ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }
static inline int ascii_upper(char c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c; }

static inline bool ascii_is_word(char c) {
    return ascii_is_digit(c) || c == '_' || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z');
}

/* Returns what follows `prefix` if `text` begins with it in any letter case, and else NULL. */
static inline const char *ascii_after(const char *text, const char *prefix) {
    for (; *prefix; prefix++, text++)
        if (ascii_lower(*text) != ascii_lower(*prefix)) return NULL;
    return text;
}

/* Returns the length of `prefix` in that case, and else 0. */
static inline size_t ascii_prefix(const char *text, const char *prefix) {
    const char *rest = ascii_after(text, prefix);
    return rest ? (size_t)(rest - text) : 0;
}

/* Orders two texts as strcasecmp does in the C locale. */
static inline int ascii_compare(const char *one, const char *other) {
    while (*one && ascii_lower(*one) == ascii_lower(*other)) one++, other++;
    return (unsigned char)ascii_lower(*one) - (unsigned char)ascii_lower(*other);
}

static inline bool ascii_equal(const char *one, const char *other) {
    return ascii_compare(one, other) == 0;
}

/* Whether the first `length` bytes of `text` are `word`, which is not empty. */
static inline bool ascii_span_is(const char *text, size_t length, const char *word) {
    return length > 0 && ascii_prefix(text, word) == length;
}

static inline bool ascii_contains(const char *text, const char *part) {
    while (*text && !ascii_prefix(text, part)) text++;
    return *text || !*part;
}

/* Puts the calling thread in the C locale until ascii_locale_end, which takes the result. The C
 * locale is built in, so nothing is allocated and nothing fails. */
static inline locale_t ascii_locale_begin(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static inline void ascii_locale_end(locale_t before) { freelocale(uselocale(before)); }

/* Whether a shell pattern matches `name` in any letter case. */
static inline bool ascii_matches(const char *pattern, const char *name) {
    locale_t before = ascii_locale_begin();
    bool matches = fnmatch(pattern, name, FNM_CASEFOLD) == 0;
    ascii_locale_end(before);
    return matches;
}

/* regcomp, for an extended expression that only has to match, in either case. */
static inline int ascii_compile_regex(regex_t *expression, const char *text) {
    locale_t before = ascii_locale_begin();
    int result = regcomp(expression, text, REG_EXTENDED | REG_NOSUB | REG_ICASE);
    ascii_locale_end(before);
    return result;
}

#endif
