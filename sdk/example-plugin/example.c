/* A whole PAPI component: the resource use of this process, as getrusage reports it. Copy this
 * folder to begin your own. papi_plugin.h has the contract of every field. */
#include <papi_plugin.h>
#include <sys/resource.h>

enum { MINOR_FAULTS, CONTEXT_SWITCHES, PEAK_MEMORY, EVENT_COUNT };

static const papi_event_t events[EVENT_COUNT] = {
    {.name = "minor_faults",
     .description = "Page faults that were served without reading from a disk.",
     .id = MINOR_FAULTS},
    {.name = "context_switches",
     .description = "Times that a thread left a CPU, willingly or not.",
     .id = CONTEXT_SWITCHES},
    /* A gauge is a level: users get it as it is, where a counter gives its growth. */
    {.name = "peak_memory",
     .description = "The largest resident set so far.",
     .units = "KiB",
     .id = PEAK_MEMORY,
     .kind = PAPI_KIND_GAUGE},
};

/* With `children: true` in the manifest, the events cover the children that have been waited for.
 */
static int of_children;

/* Probe the machine here. If there is nothing to count, return host->fail() with the reason. */
static int example_init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    capabilities->flags = PAPI_CAN_PROCESS;
    capabilities->version = "1.0";
    of_children = 0;
    return host->option_flag(host, "children", &of_children);
}

static int example_list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                        void *sink) {
    (void)host;
    (void)parent; /* always NULL without PAPI_CAN_LIST_MASKS */
    int status = PAPI_OK;
    for (int i = 0; i < EVENT_COUNT && status == PAPI_OK; i++) status = emit(sink, &events[i]);
    return status;
}

/* Give totals, not differences: the library does start, reset and accum. This may run in a signal
 * handler, so it takes no lock and allocates nothing. */
static int example_read(papi_set_t *set, papi_sample_t *samples) {
    struct rusage usage;
    if (getrusage(of_children ? RUSAGE_CHILDREN : RUSAGE_SELF, &usage) != 0)
        return set->host->fail(PAPI_ESYS, "getrusage failed");
    const long totals[EVENT_COUNT] = {[MINOR_FAULTS] = usage.ru_minflt,
                                      [CONTEXT_SWITCHES] = usage.ru_nvcsw + usage.ru_nivcsw,
                                      [PEAK_MEMORY] = usage.ru_maxrss};
    for (size_t i = 0; i < set->count; i++) samples[i].value = (uint64_t)totals[set->events[i]->id];
    return PAPI_OK;
}

static const char *const option_names[] = {"children", NULL};

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, .init = example_init, .list = example_list,
                                   .read = example_read, .option_names = option_names};
