#include "mic/call.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

/* How the time-out is spent. The rest of it is for a first attempt that failed at once. */
static int64_t patience(void) { return time_out / 10 * 9; }
static int64_t grace(void) { return MIN(time_out / 40, NANOSECONDS / 2); }
static int64_t tick(void) { return MIN(time_out / 100, NANOSECONDS / 50); }
bool has_time_to_retry(int64_t began) { return transport_now() - began <= time_out / 20; }

/* Set before any lock is taken, so that a signal handler never waits for its own thread. */
static THREAD_LOCAL volatile sig_atomic_t is_in_call;

/* ---- Faults ---- */

__attribute__((format(printf, 3, 4))) static void hang_up(device_t *device, int64_t wait,
                                                          const char *format, ...) {
    char cause[REASON_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    transport_stop(&device->transport, wait);
    char words[sizeof device->transport.last_words];
    memcpy(words, device->transport.last_words, sizeof words);
    snprintf(device->loss, sizeof device->loss, "%s%s%s", cause, *words ? ". It said: " : "",
             words);
}

static int fail_lost(const device_t *device) {
    return mic_fail(PAPI_ECLOST, "%s: %s", device->name, device->loss);
}

#define LOSE(device, wait, ...) (hang_up(device, wait, __VA_ARGS__), fail_lost(device))

static long long milliseconds_allowed(void) { return time_out / 1000000; }

#define ENDED "the agent has ended, or the connection to it was lost"

static int lose_midway(device_t *device, ssize_t outcome, size_t received) {
    if (outcome == TRANSPORT_LATE)
        return LOSE(device, 0, "timed out: %s within %lld ms; the option `timeout` sets that limit",
                    received ? "a reply was truncated, and the rest did not come"
                             : "the agent did not answer",
                    milliseconds_allowed());
    if (!received) return LOSE(device, grace(), ENDED);
    return LOSE(device, grace(), "a reply was truncated after %zu bytes: " ENDED, received);
}

static int lose_to_nonsense(device_t *device) {
    return LOSE(device, 0,
                "the agent's reply is malformed; nothing else on the device may write to the "
                "agent's standard output");
}

/* ---- Connecting ---- */

static int lose_unanswered(device_t *device, ssize_t outcome) {
    if (outcome == TRANSPORT_LATE)
        return LOSE(device, 0,
                    "timed out: `%s` brought no answer from papi_mic_agent within %lld ms; check "
                    "that the device is up, or raise the option `timeout`",
                    device->command[0], milliseconds_allowed());
    return LOSE(device, grace(),
                "`%s` ended before the agent answered; check that the login needs no password, and "
                "that papi_mic_agent is on the device's PATH",
                device->command[0]);
}

static int await_greeting(const call_t *call) {
    enum { QUOTED = 80 };
    device_t *device = call->device;
    size_t size = 0;
    int version = MIC_GREETING_UNFINISHED;
    while (version == MIC_GREETING_UNFINISHED) {
        ssize_t got = transport_receive(&device->transport, device->reply + size, QUOTED - size,
                                        call->deadline);
        if (got < 0) return lose_unanswered(device, got);
        size += (size_t)got;
        version = mic_parse_greeting(device->reply, size);
    }
    if (version == MIC_NO_GREETING)
        return LOSE(device, 0,
                    "a login banner or other text came in place of the agent's greeting: \"%.*s\"; "
                    "make the device's start-up files print nothing when there is no terminal",
                    (int)size, (const char *)device->reply);
    if (version != MIC_VERSION)
        return LOSE(device, 0,
                    "the agent has protocol version %d, and this library has version %d; install "
                    "the same release on both",
                    version, MIC_VERSION);
    transport_forget_words(&device->transport);
    return PAPI_OK;
}

static int connect_if_needed(const call_t *call) {
    device_t *device = call->device;
    if (device->transport.is_open && transport_is_quiet(&device->transport)) return PAPI_OK;
    if (device->transport.is_open) hang_up(device, 0, ENDED);
    int result = card_require_online(device);
    if (result != PAPI_OK) return result;
    mic_host->log(mic_host, "connecting to %s with %s", device->name, device->command[0]);
    int error = transport_start(&device->transport, device->command, tick());
    if (error)
        return mic_fail(
            PAPI_ESYS,
            "%s: cannot run `%s`: %s; install it, or set the manifest's option `command`",
            device->name, device->command[0], strerror(error));
    device->connection++;
    return await_greeting(call);
}

void connections_close(void) {
    for (size_t i = 0; i < device_count; i++) transport_stop(&devices[i].transport, grace());
}

void connections_abandon(void) {
    for (size_t i = 0; i < device_count; i++) {
        pthread_mutex_init(&devices[i].lock, NULL);
        transport_abandon(&devices[i].transport);
    }
}

/* ---- Calls ---- */

static bool lock_in_time(device_t *device) {
    if (pthread_mutex_trylock(&device->lock) == 0) return true;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    /* A little longer than the holder waits, whose reason says more. */
    int64_t nanoseconds = until.tv_nsec + patience() + 3 * tick();
    until = (struct timespec){until.tv_sec + nanoseconds / NANOSECONDS, nanoseconds % NANOSECONDS};
    return pthread_mutex_timedlock(&device->lock, &until) == 0;
}

static bool enter(call_t *call, device_t *device) {
    if (is_in_call) return false;
    is_in_call = true;
    *call =
        (call_t){device, mic_empty_body(device->request), .deadline = transport_now() + patience()};
    if (!lock_in_time(device)) {
        is_in_call = false;
        return false;
    }
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &call->cancel_state);
    if (device->transport.is_open && !transport_is_intact(&device->transport))
        hang_up(device, 0, "the program has closed the descriptor of the connection");
    return true;
}

static int leave(const call_t *call, int result) {
    pthread_mutex_unlock(&call->device->lock);
    pthread_setcancelstate(call->cancel_state, NULL);
    is_in_call = false;
    return result;
}

static bool stands(const device_t *device, unsigned connection) {
    return device->transport.is_open && device->connection == connection;
}

int call_begin(call_t *call, device_t *device, unsigned connection) {
    if (!enter(call, device))
        return mic_fail(PAPI_ECMP, "%s: %s", device->name,
                        is_in_call ? "a signal handler cannot read a device while the thread that "
                                     "it interrupted is waiting for one"
                                   : "timed out behind other threads' requests");
    int result = connection == ANY_CONNECTION ? connect_if_needed(call)
                 : stands(device, connection) ? PAPI_OK
                                              : fail_lost(device);
    return result == PAPI_OK ? result : leave(call, result);
}

/* Returns 0, TRANSPORT_ENDED or TRANSPORT_LATE. */
static ssize_t send_request(const call_t *call, mic_request_t request) {
    device_t *device = call->device;
    mic_put_header(device->request, (mic_header_t){(uint32_t)call->request.at, ++device->sequence,
                                                   (int32_t)request});
    for (size_t sent = 0, size = MIC_HEADER_SIZE + call->request.at; sent < size;) {
        ssize_t moved =
            transport_send(&device->transport, device->request + sent, size - sent, call->deadline);
        if (moved < 0) return moved;
        sent += (size_t)moved;
    }
    return 0;
}

static int receive_reply(const call_t *call, mic_header_t *header) {
    device_t *device = call->device;
    size_t size = 0;
    while (size < MIC_HEADER_SIZE + header->body_size) {
        ssize_t got = transport_receive(&device->transport, device->reply + size,
                                        MIC_MAX_FRAME - size, call->deadline);
        if (got < 0) return lose_midway(device, got, size);
        size += (size_t)got;
        if (size >= MIC_HEADER_SIZE && !mic_get_header(device->reply, header))
            return LOSE(device, 0,
                        "the agent's reply is oversized: %u bytes, where %d is the limit",
                        header->body_size, MIC_MAX_FRAME - MIC_HEADER_SIZE);
    }
    bool is_ours =
        size == MIC_HEADER_SIZE + header->body_size && header->sequence == device->sequence;
    return is_ours && header->code <= PAPI_OK ? PAPI_OK : lose_to_nonsense(device);
}

int call_exchange(call_t *call, mic_request_t request) {
    ssize_t outcome = send_request(call, request);
    if (outcome < 0) return lose_midway(call->device, outcome, 0);
    mic_header_t header = {0};
    int result = receive_reply(call, &header);
    if (result != PAPI_OK) return result;
    call->reply = mic_empty_body(call->device->reply);
    call->reply.size = header.body_size;
    if (header.code == PAPI_OK) return PAPI_OK;
    return mic_fail(header.code > -PAPI_NUM_ERRORS ? header.code : PAPI_ECMP, "%s: %s",
                    call->device->name, mic_get_text(&call->reply));
}

int call_end(call_t *call, int result) {
    if (result == PAPI_OK && !mic_is_used_up(&call->reply)) result = lose_to_nonsense(call->device);
    return leave(call, result);
}

int call_about_set(device_t *device, unsigned connection, mic_request_t request, uint32_t set) {
    call_t call;
    int result = call_begin(&call, device, connection);
    if (result != PAPI_OK) return result;
    mic_put_u32(&call.request, set);
    return call_end(&call, call_exchange(&call, request));
}

void call_trim(device_t *device, unsigned connection, uint32_t set, size_t count) {
    call_t call;
    if (!enter(&call, device)) return;
    mic_put_u32(&call.request, set);
    mic_put_u32(&call.request, (uint32_t)count);
    if (stands(device, connection) && send_request(&call, MIC_TRIM) < 0) hang_up(device, 0, ENDED);
    leave(&call, PAPI_OK);
}
