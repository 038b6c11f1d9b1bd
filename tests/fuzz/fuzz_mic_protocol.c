/* Whatever a device sends stays within its frame, and an event that is accepted has one encoding.
 */
#include "common/mic_protocol/protocol.h"

#include <stdlib.h>
#include <string.h>

static void check_events(mic_cursor_t body) {
    static unsigned char frame[MIC_MAX_FRAME];
    mic_event_t event;
    for (size_t start = 0; mic_get_event(&body, &event); start = body.at) {
        mic_cursor_t again = mic_empty_body(frame);
        mic_put_event(&again, &event.event, event.is_mask);
        if (again.at != body.at - start || memcmp(again.bytes, body.bytes + start, again.at) != 0)
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* An answer for a beginning holds for the whole, or no connection could wait for the rest. */
    if (mic_parse_greeting(data, size / 2) == MIC_NO_GREETING &&
        mic_parse_greeting(data, size) != MIC_NO_GREETING)
        abort();
    mic_header_t header;
    unsigned char *bytes = (unsigned char *)data;
    if (size < MIC_HEADER_SIZE || size > MIC_MAX_FRAME || !mic_get_header(bytes, &header)) return 0;
    check_events((mic_cursor_t){.bytes = bytes + MIC_HEADER_SIZE, .size = size - MIC_HEADER_SIZE});
    return 0;
}
