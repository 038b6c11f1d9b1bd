/* How this library reports failures. Each plugin that links it has a copy of its own. */
#ifndef COMMON_PERF_HOST_H
#define COMMON_PERF_HOST_H

#include <papi_plugin.h>

/* Set by perf_host_claim; diagnose sets it too, since it may follow a failed init. */
extern const papi_host_t *perf_host;

/* Begins init. It refuses a second component, which would share this one's static state. */
int perf_host_claim(const papi_host_t *host);
/* Ends fini. */
void perf_host_release(void);

/* Shows the compiler and the analyser that a failure is never PAPI_OK. */
static inline int perf_failed(int code) {
    if (code >= 0) __builtin_unreachable();
    return code;
}

#define perf_fail(...) perf_failed(perf_host->fail(__VA_ARGS__))
#define perf_fail_no_memory() perf_fail(PAPI_ENOMEM, "out of memory")

#define PERF_LENGTH(array) (sizeof(array) / sizeof *(array))

#endif
