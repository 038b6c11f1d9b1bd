/* One request to a device's agent and its reply, all within the time-out:
 *
 *     call_t call;
 *     int result = call_begin(&call, device, ANY_CONNECTION);
 *     if (result != PAPI_OK) return result;
 *     mic_put_text(&call.request, name);
 *     if ((result = call_exchange(&call, MIC_DESCRIBE)) == PAPI_OK) read from call.reply;
 *     return call_end(&call, result);
 *
 * The device is locked in between. A fault of the command or the agent ends the connection, with
 * PAPI_ECLOST. Only ANY_CONNECTION is unsafe in a signal handler. */
#ifndef PLUGINS_MIC_CALL_H
#define PLUGINS_MIC_CALL_H

#include "common/mic_protocol/protocol.h"
#include "mic/devices.h"

typedef struct call {
    device_t *device;
    mic_cursor_t request, reply;
    int64_t deadline;
    int cancel_state;
} call_t;

enum { ANY_CONNECTION = 0 };

/* Connects if need be for ANY_CONNECTION, and otherwise fails unless that one still stands. */
int call_begin(call_t *call, device_t *device, unsigned connection);
/* Returns the agent's own result, if it gives one. */
int call_exchange(call_t *call, mic_request_t request);
/* Returns `result`, unless that is PAPI_OK and the reply did not hold just what was read. */
int call_end(call_t *call, int result);

/* A whole call for the set numbered `set`, whose reply is empty. */
int call_about_set(device_t *device, unsigned connection, mic_request_t request, uint32_t set);

/* Leaves the set with its first `count` events. It waits for no reply and reports no failure: an
 * agent that is gone has no sets. */
void call_trim(device_t *device, unsigned connection, uint32_t set, size_t count);

/* Whether a second attempt at something begun at that time would still end within the time-out. */
bool has_time_to_retry(int64_t began);

void connections_close(void);
void connections_abandon(void);

#endif
