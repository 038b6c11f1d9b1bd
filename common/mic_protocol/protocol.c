#include "common/mic_protocol/protocol.h"

#include <endian.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

union real_bits {
    double real;
    uint64_t bits;
};

/* Returns the next `size` bytes, or NULL. */
static unsigned char *advance(mic_cursor_t *cursor, size_t size) {
    cursor->failed |= size > cursor->size - cursor->at;
    if (cursor->failed) return NULL;
    cursor->at += size;
    return cursor->bytes + cursor->at - size;
}

static void put(mic_cursor_t *cursor, const void *bytes, size_t size) {
    unsigned char *place = advance(cursor, size);
    if (place) memcpy(place, bytes, size);
}

static void get(mic_cursor_t *cursor, void *bytes, size_t size) {
    const unsigned char *place = advance(cursor, size);
    if (place) memcpy(bytes, place, size);
}

void mic_put_u32(mic_cursor_t *cursor, uint32_t value) {
    put(cursor, &(uint32_t){htobe32(value)}, sizeof value);
}

void mic_put_u64(mic_cursor_t *cursor, uint64_t value) {
    put(cursor, &(uint64_t){htobe64(value)}, sizeof value);
}

void mic_put_text(mic_cursor_t *cursor, const char *text) {
    put(cursor, text ? text : "", text ? strlen(text) + 1 : 1);
}

uint32_t mic_get_u32(mic_cursor_t *cursor) {
    uint32_t value = 0;
    get(cursor, &value, sizeof value);
    return be32toh(value);
}

uint64_t mic_get_u64(mic_cursor_t *cursor) {
    uint64_t value = 0;
    get(cursor, &value, sizeof value);
    return be64toh(value);
}

const char *mic_get_text(mic_cursor_t *cursor) {
    const char *text = (const char *)cursor->bytes + cursor->at;
    return advance(cursor, strnlen(text, cursor->size - cursor->at) + 1) ? text : "";
}

bool mic_is_used_up(const mic_cursor_t *cursor) {
    return !cursor->failed && cursor->at == cursor->size;
}

void mic_put_header(unsigned char *frame, mic_header_t header) {
    mic_cursor_t cursor = {.bytes = frame, .size = MIC_HEADER_SIZE};
    mic_put_u32(&cursor, header.body_size);
    mic_put_u32(&cursor, header.sequence);
    mic_put_u32(&cursor, (uint32_t)header.code);
}

bool mic_get_header(unsigned char *frame, mic_header_t *header) {
    mic_cursor_t cursor = {.bytes = frame, .size = MIC_HEADER_SIZE};
    header->body_size = mic_get_u32(&cursor);
    header->sequence = mic_get_u32(&cursor);
    header->code = (int32_t)mic_get_u32(&cursor);
    return header->body_size <= MIC_MAX_FRAME - MIC_HEADER_SIZE;
}

mic_cursor_t mic_empty_body(unsigned char *frame) {
    return (mic_cursor_t){.bytes = frame + MIC_HEADER_SIZE,
                          .size = MIC_MAX_FRAME - MIC_HEADER_SIZE};
}

void mic_put_event(mic_cursor_t *cursor, const papi_event_t *event, bool is_mask) {
    mic_put_u32(cursor, is_mask);
    mic_put_u32(cursor, (uint32_t)event->kind);
    mic_put_u32(cursor, (uint32_t)event->data_type);
    mic_put_u64(cursor, (union real_bits){.real = event->scale}.bits);
    mic_put_text(cursor, event->name);
    mic_put_text(cursor, event->description);
    mic_put_text(cursor, event->units);
    mic_put_text(cursor, event->note);
    mic_put_text(cursor, event->formula);
    for (const char *const *term = event->terms; term && *term; term++) mic_put_text(cursor, *term);
    mic_put_text(cursor, "");
}

static const char *get_name(mic_cursor_t *cursor) {
    const char *name = mic_get_text(cursor);
    cursor->failed |= strlen(name) > MIC_MAX_NAME;
    return name;
}

bool mic_get_event(mic_cursor_t *cursor, mic_event_t *into) {
    uint32_t is_mask = mic_get_u32(cursor);
    uint32_t kind = mic_get_u32(cursor);
    uint32_t data_type = mic_get_u32(cursor);
    *into = (mic_event_t){{.kind = (int)kind, .data_type = (int)data_type}, .is_mask = is_mask};
    papi_event_t *event = &into->event;
    event->scale = (union real_bits){.bits = mic_get_u64(cursor)}.real;
    event->name = get_name(cursor);
    event->description = mic_get_text(cursor);
    event->units = mic_get_text(cursor);
    event->note = mic_get_text(cursor);
    const char *formula = mic_get_text(cursor), *term;
    size_t count = 0;
    while (*(term = get_name(cursor)) && count < PAPI_MAX_INFO_TERMS) into->terms[count++] = term;
    if (*formula) {
        event->formula = formula;
        event->terms = into->terms;
    }
    cursor->failed |= *term || (count > 0) != (*formula != '\0') || is_mask > 1 ||
                      kind > PAPI_KIND_GAUGE || data_type > PAPI_DATATYPE_BIT64 ||
                      !isfinite(event->scale);
    return !cursor->failed;
}

int mic_parse_greeting(const unsigned char *bytes, size_t size) {
    enum { MAX_DIGITS = 6 };
    const size_t start = strlen(MIC_GREETING);
    if (memcmp(bytes, MIC_GREETING, MIN(size, start)) != 0) return MIC_NO_GREETING;
    int version = 0;
    for (size_t at = start; at < size; at++) {
        if (bytes[at] == '\n' && at > start)
            return at + 1 == size || version != MIC_VERSION ? version : MIC_NO_GREETING;
        if (bytes[at] < '0' || bytes[at] > '9' || at == start + MAX_DIGITS) return MIC_NO_GREETING;
        version = 10 * version + (bytes[at] - '0');
    }
    return MIC_GREETING_UNFINISHED;
}
