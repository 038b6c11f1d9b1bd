#include "papi_report/span.h"

#include <stddef.h>
#include <string.h>

static bool is_space(char byte) {
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

struct span span_trimmed(struct span span) {
    while (span.begin < span.end && is_space(*span.begin)) span.begin++;
    while (span.begin < span.end && is_space(span.end[-1])) span.end--;
    return span;
}

bool span_is_object(struct span span) { return span.begin != span.end && *span.begin == '{'; }

bool span_is_array(struct span span) { return span.begin != span.end && *span.begin == '['; }

/* Returns the closing quote, or `end`. */
static const char *end_of_string(const char *quote, const char *end) {
    for (quote++; quote < end && *quote != '"'; quote++)
        if (*quote == '\\' && quote + 1 < end) quote++;
    return quote;
}

/* Takes the text up to the next comma, colon or closing bracket that is not inside a value. */
static struct span take_value(struct span *rest) {
    const char *at = rest->begin;
    for (size_t depth = 0; at < rest->end; at++) {
        if (*at == '"' && (at = end_of_string(at, rest->end)) == rest->end) break;
        bool closes = *at == '}' || *at == ']';
        if (depth == 0 && (closes || *at == ',' || *at == ':')) break;
        if (*at == '{' || *at == '[') depth++;
        if (closes) depth--;
    }
    struct span value = span_trimmed((struct span){rest->begin, at});
    rest->begin = at;
    return value;
}

static bool take_byte(struct span *rest, char byte) {
    *rest = span_trimmed(*rest);
    if (rest->begin == rest->end || *rest->begin != byte) return false;
    rest->begin++;
    return true;
}

struct members members_of(struct span container) {
    return (struct members){.rest = {container.begin + 1, container.end},
                            .closer = span_is_object(container) ? '}' : ']'};
}

bool members_next(struct members *members) {
    struct span *rest = &members->rest;
    if (take_byte(rest, members->closer)) {
        if (rest->begin != rest->end) members->fault = rest->begin;
        return false;
    }
    bool is_sound = !members->value.begin || take_byte(rest, ',');
    if (is_sound && members->closer == '}') {
        struct span key = members->key = take_value(rest);
        is_sound = key.end - key.begin >= 2 && *key.begin == '"' &&
                   end_of_string(key.begin, key.end) == key.end - 1 && take_byte(rest, ':');
    }
    if (is_sound) members->value = take_value(rest);
    if (is_sound && members->value.begin != members->value.end && rest->begin != rest->end)
        return true;
    members->fault = rest->begin;
    return false;
}

bool key_is(const struct members *members, const char *name) {
    size_t length = strlen(name);
    return (size_t)(members->key.end - members->key.begin) == length + 2 &&
           memcmp(members->key.begin + 1, name, length) == 0;
}
