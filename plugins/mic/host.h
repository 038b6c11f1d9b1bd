/* The library's services, and failures that name their device even in a signal handler. */
#ifndef PLUGINS_MIC_HOST_H
#define PLUGINS_MIC_HOST_H

#include <papi_plugin.h>

enum { REASON_SIZE = 1024 };

extern const papi_host_t *mic_host;

/* As host->fail, but it allocates nothing. Text from a device may be among the arguments: control
 * characters become spaces. */
#define mic_fail(...) mic_error_code(mic_record(__VA_ARGS__))
int mic_record(int code, const char *format, ...) __attribute__((cold, format(printf, 2, 3)));

/* Shows the analyser that a failure is never PAPI_OK. */
static inline int mic_error_code(int code) {
    if (code == PAPI_OK) __builtin_unreachable();
    return code;
}

/* The text of the calling thread's last mic_fail. */
const char *mic_last_reason(void);

/* The first touch of any other kind of thread-local variable in a plugin allocates. */
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

#endif
