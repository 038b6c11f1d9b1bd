/* glibc's snprintf and strtod take no lock, and allocate only for far longer numbers than these. */
#include "common/json/json.h"

#include "common/ascii.h"
#include "common/utf8.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *number_text(double number, char text[NUMBER_SIZE]) {
    locale_t host = ascii_locale_begin();
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, NUMBER_SIZE, "%.*g", digits, number);
        if (strtod(text, NULL) == number) break;
    }
    ascii_locale_end(host);
    return text;
}

static void flush(struct json *json) {
    for (size_t done = 0; done < json->used && !json->error;) {
        ssize_t written = write(json->descriptor, json->buffer + done, json->used - done);
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            json->error = written == 0 ? EIO : errno;
    }
    json->used = 0;
}

static void write_bytes(struct json *json, const char *bytes, size_t length) {
    if (json->stream) {
        fwrite(bytes, 1, length, json->stream);
        return;
    }
    while (length > 0) {
        if (json->used == json->size) flush(json);
        size_t room = json->size - json->used, part = length < room ? length : room;
        memcpy(json->buffer + json->used, bytes, part);
        json->used += part;
        bytes += part;
        length -= part;
    }
}

static void write_plain(struct json *json, const char *text) {
    write_bytes(json, text, strlen(text));
}

static void write_escape(struct json *json, unsigned character) {
    static const char named[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *at = strchr(named, (int)character);
    char escape[NUMBER_SIZE];
    if (at)
        snprintf(escape, sizeof escape, "\\%c", letters[at - named]);
    else
        snprintf(escape, sizeof escape, "\\u%04x", character);
    write_plain(json, escape);
}

static void write_string(struct json *json, const char *text) {
    write_plain(json, "\"");
    for (const char *plain = text;;) {
        unsigned character;
        size_t length = utf8_decode(text, &character);
        if (length > 0 && !utf8_is_control(character) && character != '"' && character != '\\') {
            text += length;
            continue;
        }
        write_bytes(json, plain, (size_t)(text - plain));
        if (character == 0) break;
        write_escape(json, character);
        plain = text += length > 0 ? length : 1;
    }
    write_plain(json, "\"");
}

static void begin_line(struct json *json) {
    write_plain(json, "\n");
    for (int i = 0; i < json->depth; i++) write_plain(json, "  ");
}

static void begin_member(struct json *json, const char *key) {
    if (json->depth == 0) return;
    bool is_flat = json->depth > json->flat_depth;
    if (json->has_member) write_plain(json, is_flat ? ", " : ",");
    if (!is_flat) begin_line(json);
    json->has_member = true;
    if (!key) return;
    write_string(json, key);
    write_plain(json, ": ");
}

void json_open(struct json *json, const char *key, char bracket) {
    begin_member(json, key);
    write_bytes(json, &bracket, 1);
    json->depth++;
    json->has_member = false;
}

void json_close(struct json *json, char bracket) {
    if (json->depth-- <= json->flat_depth && json->has_member) begin_line(json);
    write_bytes(json, &bracket, 1);
    json->has_member = json->depth > 0;
    if (json->depth > 0) return;
    write_plain(json, "\n");
    flush(json);
}

void json_text(struct json *json, const char *key, const char *text) {
    begin_member(json, key);
    write_string(json, text);
}

void json_literal(struct json *json, const char *key, const char *literal) {
    begin_member(json, key);
    write_plain(json, literal);
}

void json_whole(struct json *json, const char *key, long long number) {
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%lld", number);
    json_literal(json, key, text);
}

void json_number(struct json *json, const char *key, double number) {
    char text[NUMBER_SIZE];
    json_literal(json, key, isfinite(number) ? number_text(number, text) : "null");
}
