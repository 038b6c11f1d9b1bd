/* What the mic plugin and papi_mic_agent say to each other; docs/mic-protocol.md is the reference.
 * Nothing here allocates or does input or output. */
#ifndef COMMON_MIC_PROTOCOL_PROTOCOL_H
#define COMMON_MIC_PROTOCOL_PROTOCOL_H

#include <papi_plugin.h>
#include <stdbool.h>

/* The agent's first line is this, the version in decimal, and a newline, in every version. */
#define MIC_GREETING "PAPI-MIC-AGENT "

enum {
    MIC_VERSION = 1,
    MIC_HEADER_SIZE = 12,
    MIC_MAX_FRAME = 65536, /* with its header */
    MIC_MAX_NAME = 895,
    MIC_MAX_SET_EVENTS = 512
};

/* What a gauge reads while it has no value. As a double it is a NaN. */
#define MIC_UNAVAILABLE UINT64_C(0xfff8000000000000)

typedef enum {
    MIC_LIST = 1,
    MIC_DESCRIBE,
    MIC_ADD,
    MIC_TRIM, /* has no reply */
    MIC_START,
    MIC_STOP,
    MIC_READ
} mic_request_t;

/* A place in some bytes, for writing or for reading. An access that does not fit sets `failed`,
 * after which writes do nothing and reads give 0 or "". */
typedef struct mic_cursor {
    unsigned char *bytes;
    size_t size, at;
    bool failed;
} mic_cursor_t;

void mic_put_u32(mic_cursor_t *cursor, uint32_t value);
void mic_put_u64(mic_cursor_t *cursor, uint64_t value);
/* NULL stands for "". */
void mic_put_text(mic_cursor_t *cursor, const char *text);

uint32_t mic_get_u32(mic_cursor_t *cursor);
uint64_t mic_get_u64(mic_cursor_t *cursor);
/* Points into the cursor's bytes. */
const char *mic_get_text(mic_cursor_t *cursor);

/* Whether every byte was read, and nothing else. */
bool mic_is_used_up(const mic_cursor_t *cursor);

typedef struct mic_header {
    uint32_t body_size, sequence;
    int32_t code; /* a mic_request_t; in a reply, PAPI_OK or an error code */
} mic_header_t;

void mic_put_header(unsigned char *frame, mic_header_t header);
/* Returns false if the frame would be over MIC_MAX_FRAME. */
bool mic_get_header(unsigned char *frame, mic_header_t *header);

/* The room after the header of a frame of MIC_MAX_FRAME bytes. */
mic_cursor_t mic_empty_body(unsigned char *frame);

typedef struct mic_event {
    papi_event_t event; /* `id` and `wrap` do not travel */
    bool is_mask;       /* of the last event before it that is none */
    const char *terms[PAPI_MAX_INFO_TERMS + 1];
} mic_event_t;

void mic_put_event(mic_cursor_t *cursor, const papi_event_t *event, bool is_mask);
/* Returns false, with the cursor failed, for an event that is cut short or invalid. */
bool mic_get_event(mic_cursor_t *cursor, mic_event_t *into);

enum { MIC_GREETING_UNFINISHED = -1, MIC_NO_GREETING = -2 };

/* Returns the version that `bytes`, all that the agent has sent, announce; or one of the above. */
int mic_parse_greeting(const unsigned char *bytes, size_t size);

#endif
