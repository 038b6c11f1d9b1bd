#include "common/command/tool.h"
#include "requests.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const tool_t tool = {
    "papi_mic_agent", "count this device's events for its host",
    .description =
        "Runs on a Xeon Phi card, or on any other Linux device, and serves the mic component of "
        "the "
        "host. The host starts it, by default with ssh. It reads requests on standard input, "
        "replies on standard output, listens on no port, and exits when its input ends.\n"
        "Counting the whole device needs root, CAP_PERFMON or kernel.perf_event_paranoid=0.",
    .manual = "EXAMPLES\n"
              "  ssh mic0 papi_mic_agent --version\n"
              "SEE ALSO\n"
              "papi_hybrid_native_avail(1)"};

static server_fn *const servers[] = {
    [MIC_LIST] = serve_list, [MIC_DESCRIBE] = serve_describe, [MIC_ADD] = serve_add,
    [MIC_TRIM] = serve_trim, [MIC_START] = serve_start,       [MIC_STOP] = serve_stop,
    [MIC_READ] = serve_read};

int refuse(mic_cursor_t *reply, int code, const char *reason) {
    reply->at = 0;
    reply->failed = false;
    mic_put_text(reply, reason);
    return code;
}

int relay(mic_cursor_t *reply, int result) {
    if (result >= 0) return result;
    /* On the host, the library's remark about the agent's own choice would be about the wrong
     * `mic`. */
    const char *reason = tool_reason(result), *remark = strstr(reason, " The mic component is");
    if (!remark) return refuse(reply, result, reason);
    const char *end = strchrnul(remark, '.');
    char *rest = tool_format("%.*s%s", (int)(remark - reason), reason, end + (*end != '\0'));
    refuse(reply, result, rest);
    free(rest);
    return result;
}

void finish_reading(const mic_cursor_t *request) {
    if (!mic_is_used_up(request)) tool_fail("a request is malformed");
}

/* Returns false if the input has ended between two requests. */
static bool receive(unsigned char *frame, mic_header_t *header) {
    size_t got = fread(frame, 1, MIC_HEADER_SIZE, stdin);
    if (got == 0) return false;
    if (got == MIC_HEADER_SIZE && !mic_get_header(frame, header))
        tool_fail("a request is oversized; only the host's mic component can talk to this program");
    if (got < MIC_HEADER_SIZE ||
        fread(frame + MIC_HEADER_SIZE, 1, header->body_size, stdin) < header->body_size)
        tool_fail("a request is truncated");
    return true;
}

static void send_all(int output, const unsigned char *bytes, size_t size) {
    for (const unsigned char *end = bytes + size; bytes < end;) {
        ssize_t sent = write(output, bytes, (size_t)(end - bytes));
        if (sent < 0 && errno != EINTR) tool_fail("cannot reply: %s", strerror(errno));
        if (sent > 0) bytes += sent;
    }
}

static void serve(int output) {
    static unsigned char in[MIC_MAX_FRAME], out[MIC_MAX_FRAME];
    for (mic_header_t header; receive(in, &header);) {
        mic_cursor_t request = mic_empty_body(in), reply = mic_empty_body(out);
        request.size = header.body_size;
        int result = header.code >= MIC_LIST && header.code < (int)COUNT_OF(servers)
                         ? servers[header.code](&request, &reply)
                         : refuse(&reply, PAPI_ENOIMPL, "the agent is too old for this request");
        if (header.code == MIC_TRIM) continue;
        mic_put_header(out, (mic_header_t){(uint32_t)reply.at, header.sequence, result});
        send_all(output, out, MIC_HEADER_SIZE + reply.at);
    }
}

/* Whatever a plugin prints then goes to standard error, and not between two replies. */
static int take_standard_output(void) {
    int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (output < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        tool_fail("cannot take over standard output: %s", strerror(errno));
    return output;
}

/* An event takes a descriptor on each CPU, and a card has over 200. */
static void allow_many_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

int main(int argc, char **argv) {
    tool_begin(&tool, argc, argv);
    int output = take_standard_output();
    allow_many_descriptors();
    PAPI_disable_component_by_name("mic");
    tool_start_library();
    dprintf(output, MIC_GREETING "%d\n", MIC_VERSION);
    serve(output);
    PAPI_shutdown();
    return EXIT_SUCCESS;
}
