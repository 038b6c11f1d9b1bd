#include "definitions/fields.h"

#include "base/error.h"

#include <string.h>

static bool ends_field(const struct fields *fields, char c) {
    if (fields->separator) return !c || c == fields->separator;
    return !c || c == ',' || c == ';' || c == '\t';
}

/* Returns the length of the blank at `at`: a space, a no-break space, or a tab that pads. */
static size_t blank_length(const struct fields *fields, const char *at) {
    if (at[0] == '\xc2' && at[1] == '\xa0') return 2;
    return *at == ' ' || (*at == '\t' && fields->separator != '\t');
}

static char *skip_blanks(const struct fields *fields, char *at) {
    for (size_t length; (length = blank_length(fields, at));) at += length;
    return at;
}

/* Moves the text between the quotes to `start`; a doubled quote stands for one. Returns where the
 * closing quote was, or NULL if there is none. */
static char *unquote(char *start) {
    char quote = *start, *to = start;
    for (char *from = start + 1; *from; *to++ = *from++) {
        if (*from != quote) continue;
        if (from[1] == quote) {
            from++;
        } else if (quote == '"' || strchr(",; \t", from[1])) { /* else an apostrophe */
            *to = '\0';
            return from;
        }
    }
    return NULL;
}

/* A slash after a single colon opens nothing: "mem:0x1000/8" is a breakpoint and its length. */
static bool opens_pmu_terms(const char *start, const char *slash) {
    const char *colon = memrchr(start, ':', (size_t)(slash - start));
    return !colon || (colon > start && colon[-1] == ':');
}

/* Returns where the field ends, or NULL if a bracket or a slash is left open. */
static char *find_end(const struct fields *fields, enum field_kind kind, char *start) {
    size_t open = 0;
    char *at = start;
    for (; *at && (open || !ends_field(fields, *at)); at++) {
        if (kind == FIELD_FORMULA && *at == '(') open++;
        if (kind == FIELD_FORMULA && *at == ')' && open) open--;
        if (kind == FIELD_TERM && *at == '/') open = !open && opens_pmu_terms(start, at);
    }
    return open ? NULL : at;
}

static void trim_end(const struct fields *fields, char *text) {
    while (*text) {
        char *after = skip_blanks(fields, text);
        if (!*after) break;
        text = after + 1;
    }
    *text = '\0';
}

int fields_next(struct fields *fields, enum field_kind kind, char **field) {
    char *start = *field = skip_blanks(fields, fields->rest), *end;
    if (*start == '"' || *start == '\'') {
        end = unquote(start);
        if (!end) return failure(PAPI_EINVAL, "a quote is not closed on this line");
        for (end++; !ends_field(fields, *end); end++)
            if (*end != ' ' && *end != '\t')
                return failure(PAPI_EINVAL,
                               "\"%.40s\" follows a closing quote; double a quote that is text",
                               end);
    } else if (!(end = find_end(fields, kind, start))) {
        return failure(PAPI_EINVAL, "the closing %s of \"%.200s\" is missing",
                       kind == FIELD_TERM ? "slash" : "bracket", start);
    }
    if (!fields->separator) fields->separator = *end;
    fields->rest = *end ? end + 1 : end;
    *end = '\0';
    *field = skip_blanks(fields, start);
    trim_end(fields, *field);
    return PAPI_OK;
}
