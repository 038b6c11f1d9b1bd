#include "papi_report/words.h"

#include "common/command/text.h"
#include "common/command/tool.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

/* These would turn the numbers after a name back to front. */
static bool changes_direction(wchar_t character) {
    return (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

/* Returns its length, or 0 if no printable character begins here. */
static size_t next_character(const char *text, wchar_t *character) {
    size_t length = mbrtowc(character, text, strnlen(text, MB_LEN_MAX), &(mbstate_t){0});
    return length <= MB_LEN_MAX && iswprint((wint_t)*character) && !changes_direction(*character)
               ? length
               : 0;
}

char *printable(const char *text) {
    char *copy = tool_allocate(strlen(text) + 1, sizeof "\\x00"), *end = copy;
    while (*text) {
        wchar_t character;
        size_t length = next_character(text, &character);
        end = length ? mempcpy(end, text, length)
                     : end + sprintf(end, "\\x%02x", (unsigned char)*text);
        text += length ? length : 1;
    }
    return copy;
}

size_t width_of(const char *text) {
    size_t width = 0;
    wchar_t character;
    for (size_t length; (length = next_character(text, &character)); text += length)
        width += (size_t)wcwidth(character);
    return width;
}

char *show_number(long double number, bool groups_digits, char text[NUMBER_SIZE]) {
    char plain[NUMBER_SIZE] = "";
    long double size = fabsl(number);
    int decimals = !(size < 1000) || number == floorl(number) ? 0 : 3 - (int)floorl(log10l(size));
    if (size >= 1e21L || decimals > 9)
        snprintf(plain, sizeof plain, "%.4Lg", number);
    else if (!isnan(number))
        snprintf(plain, sizeof plain, "%.*Lf", decimals, number);

    char *end = text;
    for (const char *at = plain; *at; at++) {
        size_t digits_left = strspn(at, "0123456789");
        *end++ = *at;
        if (groups_digits && decimals == 0 && size < 1e21L && digits_left % 3 == 1 &&
            digits_left > 1)
            *end++ = ',';
    }
    *end = '\0';
    return text;
}

char *show_briefly(long double number, bool groups_digits, char text[NUMBER_SIZE]) {
    if (!(fabsl(number) >= 1e7L && fabsl(number) < 1e21L))
        return show_number(number, groups_digits, text);
    const char *prefix = "MGTPE";
    for (number /= 1e6L; fabsl(number) >= 999.95L && prefix[1]; number /= 1000) prefix++;
    snprintf(text, NUMBER_SIZE, "%#.4Lg%c", number, *prefix);
    return text;
}

void print_wrapped(const char *text, size_t at, size_t indent) {
    for (const char *line = text;; line = text, at = indent) {
        int length = next_line(&text, LINE_WIDTH - at);
        printf("%.*s\n", length, line);
        if (!*text) return;
        printf("%*s", (int)indent, "");
    }
}

const char *plural(size_t count) { return count == 1 ? "" : "s"; }
