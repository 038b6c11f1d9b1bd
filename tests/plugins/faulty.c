/* A plugin that keeps the contract but for the one fault that its option `fault` names. It counts
 * page faults. */
#include <fcntl.h>
#include <papi_plugin.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

struct state {
    int descriptor;
    pid_t opener;
    uint64_t offset, frozen;
    int *is_off; /* shared with a forked child, as a kernel's counter is */
};

static const char *fault;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct state *only_state;
static void *volatile lost;

static int has(const char *name) { return fault && strcmp(fault, name) == 0; }

static int faulty_init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    static int calls;
    fault = host->option(host, "fault", 0);
    if (has("no_hardware")) return host->fail(PAPI_ENOSUPP, "no widget is plugged in");
    if (has("no_reason")) return PAPI_ESYS;
    if (has("errno")) return 22;
    if (has("exits")) exit(0);
    if (has("inits_once") && calls++) return host->fail(PAPI_ESYS, "the driver is busy");
    if (has("long_capabilities")) memset(capabilities + 1, 1, 8);
    if (has("init_leaks")) lost = malloc(1);
    capabilities->flags = PAPI_CAN_PROCESS;
    return PAPI_OK;
}

static int faulty_list(const papi_host_t *host, __attribute__((unused)) const papi_event_t *parent,
                       papi_emit_fn *emit, void *sink) {
    const char *folder = host->option(host, "definitions", 0);
    int status = emit(sink, &(papi_event_t){.name = "faults", .case_matters = has("by_case")});
    if (status != PAPI_OK && !has("lists_on")) return status;
    status = emit(sink, &(papi_event_t){
                            .name = has("twice") || has("by_case") ? "FAULTS" : "double",
                            .case_matters = has("by_case"),
                            .formula = has("bad_formula")   ? "N0 + N1"
                                       : has("bad_postfix") ? "2|N0|"
                                       : has("bad_operand") ? "two|N0|*|"
                                                            : "2 * N0",
                            .terms = (const char *[]){has("bad_term") ? "fault" : "faults", NULL}});
    if (status != PAPI_OK || !folder) return status;
    return host->read_definitions(host, folder, (const char *[]){"widget", NULL}, emit, sink);
}

static uint64_t total(const struct state *state) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return *state->is_off ? state->frozen : (uint64_t)usage.ru_minflt - state->offset;
}

static int read_since_zero(papi_set_t *set, long long *values,
                           __attribute__((unused)) const long long *baseline) {
    values[0] = (long long)total(set->state);
    return PAPI_OK;
}

static int faulty_open(papi_set_t *set) {
    struct state *state = calloc(1, sizeof *state);
    if (!state) return set->host->fail(PAPI_ENOMEM, "out of memory");
    state->descriptor = open("/dev/null", has("inheritable") ? O_RDONLY : O_RDONLY | O_CLOEXEC);
    state->opener = (pid_t)syscall(SYS_gettid);
    state->is_off = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    set->state = state;
    if (has("one_state")) only_state = state;
    if (has("not_still")) set->traits = PAPI_TRAIT_STILL_WHEN_STOPPED;
    if (has("no_baseline")) set->read_since = read_since_zero;
    return PAPI_OK;
}

static void faulty_close(papi_set_t *set) {
    struct state *state = set->state;
    if (has("child_stops")) *state->is_off = 1;
    if (has("one_state")) only_state = NULL;
    if (!has("leaks_descriptor")) close(state->descriptor);
    if (!has("leaks_mapping")) munmap(state->is_off, 1);
    if (has("leaks_memory"))
        lost = state;
    else
        free(state);
}

static int faulty_start(papi_set_t *set) {
    struct state *state = set->state;
    while (has("hangs")) pause();
    if (has("start_resets")) state->offset += total(state);
    return PAPI_OK;
}

static int faulty_read(papi_set_t *set, papi_sample_t *samples) {
    struct state *state = set->state;
    if (has("crashes") || (has("one_state") && !only_state)) raise(SIGSEGV);
    if (has("allocates")) free(lost = malloc(1));
    if (has("own_thread") && state->opener != (pid_t)syscall(SYS_gettid))
        return set->host->fail(PAPI_EINVAL, "this is not the thread that opened the set");
    if (has("locks")) {
        pthread_mutex_lock(&lock);
        usleep(500);
        pthread_mutex_unlock(&lock);
    }
    if (!has("no_value")) samples[has("overruns")].value = total(state);
    if (has("read_resets")) state->offset += samples[0].value;
    if (has("child_stops")) state->frozen = samples[0].value;
    return PAPI_OK;
}

const papi_plugin_t papi_plugin = {
    PAPI_PLUGIN_HEADER,    .init = faulty_init,
    .list = faulty_list,   .read = faulty_read,
    .open = faulty_open,   .close = faulty_close,
    .start = faulty_start, .option_names = (const char *const[]){"fault", "definitions", NULL}};
