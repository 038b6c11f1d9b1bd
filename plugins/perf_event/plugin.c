/* The perf_event component: the CPU's and the kernel's events for a thread, a process or a CPU. */
#include "common/perf/host.h"
#include "perf_event/counting.h"
#include "perf_event/event_names.h"
#include "perf_event/machine.h"
#include "perf_event/vendor_names.h"

static void fini(const papi_host_t *host) {
    (void)host;
    perf_codes_free();
    perf_vendor_forget();
    perf_host_release();
}

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    int keep_enabled = 0, result = perf_host_claim(host);
    if (result != PAPI_OK) return result;
    result = host->option_flag(host, "keep_enabled", &keep_enabled);
    machine.keep_enabled = keep_enabled;
    if (result == PAPI_OK) result = machine_probe(capabilities);
    if (result != PAPI_OK) fini(host);
    return result;
}

const papi_plugin_t papi_plugin = {
    PAPI_PLUGIN_HEADER,
    .init = init,
    .survey = machine_survey,
    .fini = fini,
    .list = event_names_list,
    .describe = event_names_describe,
    .describe_for_preset = event_names_describe_for_preset,
    .explain_unknown = vendor_names_explain_unknown,
    .open = counting_open,
    .extend = counting_extend,
    .close = counting_close,
    .start = counting_start,
    .stop = counting_stop,
    .read = reading_read,
    .on_signal = overflow_on_signal,
    .rearm = overflow_rearm,
    .after_fork = keep_enabled_after_fork,
    .diagnose = machine_diagnose,
    .option_names = (const char *const[]){"keep_enabled", NULL},
    .short_name = "perf",
};
