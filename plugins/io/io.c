/* The calling process's input and output, less this plugin's own reads of the figures. */
#include <papi_plugin_files.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

#define TABLE "/proc/self/io"

static const papi_event_t EVENTS[] = {
    {.name = "rchar",
     .units = "bytes",
     .description = "Bytes that read calls returned, from files, pipes and sockets alike."},
    {.name = "wchar",
     .units = "bytes",
     .description = "Bytes that write calls took, for files, pipes and sockets alike."},
    {.name = "syscr", .description = "Calls of read and its relatives, but not recv."},
    {.name = "syscw", .description = "Calls of write and its relatives, but not send."},
    {.name = "read_bytes", .units = "bytes", .description = "Bytes fetched from storage."},
    {.name = "write_bytes", .units = "bytes", .description = "Bytes of pages bound for storage."},
    {.name = "cancelled_write_bytes",
     .units = "bytes",
     .description = "Bytes of pages that were truncated away before they reached storage."}};

/* The kernel counts a read before the helper does, so reads take turns. Signals and cancellation
 * wait meanwhile: no thread then meets the lock while it holds it, or ends with it. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

struct held {
    sigset_t signals;
    int cancellation;
};

static void take_turn(struct held *held) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &held->signals);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &held->cancellation);
    pthread_mutex_lock(&turn);
}

static int end_turn(const struct held *held, int status) {
    pthread_mutex_unlock(&turn);
    pthread_setcancelstate(held->cancellation, NULL);
    pthread_sigmask(SIG_SETMASK, &held->signals, NULL);
    return status;
}

static int read_set(papi_set_t *set, papi_sample_t *samples) {
    struct held held;
    uint64_t own_calls, own_bytes;
    take_turn(&held);
    papi_files_traffic(&own_calls, &own_bytes); /* the text does not count the read that gets it */
    int status = end_turn(&held, papi_files_read(set, samples));
    for (size_t i = 0; i < set->count; i++) {
        if (strcmp(set->events[i]->name, "rchar") == 0) samples[i].value -= own_bytes;
        if (strcmp(set->events[i]->name, "syscr") == 0) samples[i].value -= own_calls;
    }
    return status;
}

static int open_set(papi_set_t *set) {
    struct held held;
    take_turn(&held);
    return end_turn(&held, papi_files_open(set));
}

static int extend_set(papi_set_t *set, size_t first) {
    struct held held;
    take_turn(&held);
    return end_turn(&held, papi_files_extend(set, first));
}

static void after_fork(__attribute__((unused)) const papi_host_t *host) {
    pthread_mutex_init(&turn, NULL);
}

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    capabilities->flags = PAPI_CAN_PROCESS;
    for (size_t i = 0; i < sizeof EVENTS / sizeof *EVENTS; i++)
        papi_files_add(
            &(papi_file_event_t){.event = EVENTS[i], .path = TABLE, .label = EVENTS[i].name});
    return papi_files_finish(host, capabilities,
                             "there is no " TABLE ": it takes /proc, and a kernel built with "
                             "CONFIG_TASK_IO_ACCOUNTING",
                             "a process that has changed its user regains it with "
                             "prctl(PR_SET_DUMPABLE, 1)");
}

const papi_plugin_t papi_plugin = {
    PAPI_PLUGIN_HEADER,      PAPI_FILES_OTHER_OPERATIONS, .init = init,
    .open = open_set,        .extend = extend_set,        .read = read_set,
    .after_fork = after_fork};
