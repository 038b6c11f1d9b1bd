#include "measure/json.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

char *number_text(double number, char text[NUMBER_SIZE]) {
    locale_t neutral = newlocale(LC_ALL_MASK, "C", (locale_t)0), host = uselocale(neutral);
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, NUMBER_SIZE, "%.*g", digits, number);
        if (strtod(text, NULL) == number) break;
    }
    uselocale(host);
    if (neutral) freelocale(neutral);
    return text;
}

/* Returns the length of the UTF-8 character of several bytes at `at`, or 0 if there is none. */
static size_t sequence_length(const unsigned char *at) {
    static const unsigned lowest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    size_t length = *at >= 0xf8 ? 0 : *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : *at >= 0xc0 ? 2 : 0;
    unsigned code = *at & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < lowest[length] || code > 0x10ffff || is_surrogate ? 0 : length;
}

static void write_string(FILE *stream, const char *text) {
    putc('"', stream);
    const unsigned char *at = (const unsigned char *)text, *plain = at;
    while (true) {
        size_t length = *at >= 0x80 ? sequence_length(at) : *at >= ' ' && *at != '"' && *at != '\\';
        at += length;
        if (length > 0) continue;
        fwrite(plain, 1, (size_t)(at - plain), stream);
        if (!*at) break;
        fprintf(stream, *at == '"' || *at == '\\' ? "\\%c" : "\\u%04x", *at);
        plain = ++at;
    }
    putc('"', stream);
}

static void begin_member(struct json *json, const char *key) {
    if (json->depth == 0) return;
    if (json->depth > json->flat_depth)
        fputs(json->has_member ? ", " : "", json->stream);
    else
        fprintf(json->stream, "%s\n%*s", json->has_member ? "," : "", 2 * json->depth, "");
    json->has_member = true;
    if (!key) return;
    write_string(json->stream, key);
    fputs(": ", json->stream);
}

void json_open(struct json *json, const char *key, char bracket) {
    begin_member(json, key);
    putc(bracket, json->stream);
    json->depth++;
    json->has_member = false;
}

void json_close(struct json *json, char bracket) {
    if (json->depth-- <= json->flat_depth && json->has_member)
        fprintf(json->stream, "\n%*s", 2 * json->depth, "");
    fprintf(json->stream, json->depth > 0 ? "%c" : "%c\n", bracket);
    json->has_member = json->depth > 0;
}

void json_text(struct json *json, const char *key, const char *text) {
    begin_member(json, key);
    write_string(json->stream, text);
}

void json_literal(struct json *json, const char *key, const char *literal) {
    begin_member(json, key);
    fputs(literal, json->stream);
}

void json_number(struct json *json, const char *key, double number) {
    char text[NUMBER_SIZE];
    json_literal(json, key, isfinite(number) ? number_text(number, text) : "null");
}
