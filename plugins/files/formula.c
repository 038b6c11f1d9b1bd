#include "files/formula.h"

#include "common/ascii.h"

#include <stdio.h>
#include <string.h>

static size_t word_length(const char *at) {
    size_t length = 0;
    while (at[length] && (ascii_is_word(at[length]) || strchr(".:$", at[length]))) length++;
    return length;
}

static bool is_name(const char *word, size_t length) {
    const char *after = word + length + strspn(word + length, " ");
    return length > 0 && !ascii_is_digit(*word) && *word != '.' && *after != '(' &&
           !ascii_span_is(word, length, "if") && !ascii_span_is(word, length, "else");
}

static size_t position_of(struct formula *formula, const char *name, size_t length) {
    size_t position = 0;
    while (position < formula->count && !ascii_span_is(name, length, formula->names[position]))
        position++;
    if (position == formula->count && position < MOST_TERMS) {
        snprintf(formula->names[position], sizeof *formula->names, "%.*s", (int)length, name);
        formula->terms[formula->count++] = formula->names[position];
    }
    return position;
}

bool formula_translate(const char *text, struct formula *formula) {
    *formula = (struct formula){.count = 0};
    char *end = formula->text;
    while (*text) {
        const char *closing = *text == '{' ? strchr(text, '}') : NULL, *name = text + !!closing;
        size_t length = closing ? (size_t)(closing - name) : word_length(text);
        if (closing || is_name(name, length)) {
            size_t position = position_of(formula, name, length);
            if (position == MOST_TERMS) return false;
            end += sprintf(end, "N%zu", position);
            text = name + length + !!closing;
        } else {
            end = mempcpy(end, text, length + !length);
            text += length + !length;
        }
    }
    return true;
}
