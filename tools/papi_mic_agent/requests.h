/* Each of these reads one request's body, writes its reply's, and returns PAPI_OK or an error. */
#ifndef TOOLS_PAPI_MIC_AGENT_REQUESTS_H
#define TOOLS_PAPI_MIC_AGENT_REQUESTS_H

#include "common/mic_protocol/protocol.h"

typedef int server_fn(mic_cursor_t *request, mic_cursor_t *reply);

server_fn serve_list, serve_describe;
server_fn serve_add, serve_trim, serve_start, serve_stop, serve_read;

/* Makes `reason` the reply, and returns `code`. */
int refuse(mic_cursor_t *reply, int code, const char *reason);

/* Returns `result` of a library call. If that is a failure, its reason becomes the reply. */
int relay(mic_cursor_t *reply, int result);

/* Exits unless the request held just what was read from it. */
void finish_reading(const mic_cursor_t *request);

/* Whether the component can count the work of the whole device. */
bool covers_device(int component);

#endif
