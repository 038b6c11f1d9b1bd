#include "papi_doctor/validation/checks.h"

#include "papi_doctor/validation/emulation.h"
#include "papi_doctor/validation/report.h"

#include <math.h>
#include <papillon.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

/* Enough to drown the library's own work, to stream past any cache, and to outlast many of the
 * kernel's rotations. */
enum { ROUNDS = 1000000, STREAM_ROUNDS = 32 * ROUNDS, MULTIPLEXED_ROUNDS = 32 * ROUNDS };

bool judges_all;

static int open_set(int *set, const char *event, bool inherit) {
    int result = PAPI_create_eventset(set);
    if (result == PAPI_OK && inherit) result = PAPI_assign_eventset_component(*set, 0);
    if (result == PAPI_OK && inherit)
        result = PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {*set, PAPI_INHERIT_ALL}});
    return result == PAPI_OK ? PAPI_add_named_event(*set, event) : result;
}

/* For an event that needs more counters than the NMI watchdog leaves, as Skylake's topdown does. */
static int multiplex(int set, const char *event) {
    int code, result = PAPI_event_name_to_code(event, &code);
    if (result == PAPI_OK) result = PAPI_cleanup_eventset(set);
    if (result == PAPI_OK)
        result = PAPI_assign_eventset_component(set, PAPI_get_event_component(code));
    if (result == PAPI_OK) result = PAPI_set_multiplex(set);
    return result == PAPI_OK ? PAPI_add_event(set, code) : result;
}

/* A row is skipped only if the machine lacks the event or the user the permission. */
static void report_refusal(const char *work, const char *event, int result) {
    bool lacks = result == PAPI_ENOEVNT || result == PAPI_ENOCNTR || result == PAPI_EPERM ||
                 result == PAPI_ENOSUPP || result == PAPI_ENOCMP || result == PAPI_ECMP_DISABLED;
    (lacks ? report_skip : report_error)(work, event, papillon_error_detail());
}

static void close_set(int set) {
    if (set == PAPI_NULL) return;
    PAPI_stop(set, NULL);
    PAPI_cleanup_eventset(set);
    PAPI_destroy_eventset(&set);
}

static bool holds_doubles(const char *event) {
    int code;
    PAPI_event_info_t info;
    return PAPI_event_name_to_code(event, &code) == PAPI_OK &&
           PAPI_get_event_info(code, &info) == PAPI_OK && info.data_type == PAPI_DATATYPE_FP64;
}

static long rounds_for(const struct kernel *kernel, bool multiplexed, bool judged) {
    if (!judged) return ROUNDS / 100;
    if (multiplexed) return MULTIPLEXED_ROUNDS;
    return kernel == &sequential_reads || kernel == &sequential_writes ? STREAM_ROUNDS : ROUNDS;
}

static bool measure(int set, const struct kernel *kernel, long rounds, bool doubles,
                    double *median) {
    double runs[3];
    for (int run = 0; run < 3; run++) {
        long long value;
        if (PAPI_start(set) != PAPI_OK) return false;
        kernel->run(rounds);
        if (PAPI_stop(set, &value) != PAPI_OK) return false;
        if (doubles)
            memcpy(&runs[run], &value, sizeof value);
        else
            runs[run] = (double)value / (double)rounds;
    }
    *median = fmax(fmin(runs[0], runs[1]), fmin(fmax(runs[0], runs[1]), runs[2]));
    return true;
}

void check_range(const struct kernel *kernel, const char *event, double low, double high) {
    int set = PAPI_NULL, result = PAPI_OK;
    /* Without a PMU, one reason serves all presets. */
    if (strncmp(event, "PAPI_", 5) == 0) result = PAPI_query_named_event("PAPI_TOT_INS");
    if (result == PAPI_OK) result = open_set(&set, event, false);
    bool multiplexed = result == PAPI_ECNFLCT;
    if (multiplexed) result = multiplex(set, event);
    bool judged = judges_all || strncmp(event, "PAPI_TOT_", 9) == 0 || !pmu_is_emulated();
    const char *obstacle = result == PAPI_OK && kernel->prepare ? kernel->prepare() : NULL;
    double measured,
        amount = result == PAPI_OK && !obstacle && kernel->amount ? kernel->amount() : 1;
    if (result != PAPI_OK)
        report_refusal(kernel->name, event, result);
    else if (obstacle)
        report_skip(kernel->name, event, obstacle);
    else if (!measure(set, kernel, rounds_for(kernel, multiplexed, judged), holds_doubles(event),
                      &measured))
        report_error(kernel->name, event, papillon_error_detail());
    else if (!judged)
        report_skip(kernel->name, event,
                    "this PMU is emulated: only its instructions and cycles depend on the work");
    else
        report_result(kernel->name, event, low * amount, high * amount, measured);
    close_set(set);
}

/* Reads `fast` between two reads of `slow`, around work with a context switch in it. Counts the
 * times that `fast` saw less than the work, or more than `slow`. Returns -1 on an error. */
static int count_disagreements(int fast, int slow) {
    enum { TRIALS = 200 };
    if (PAPI_start(slow) != PAPI_OK || PAPI_start(fast) != PAPI_OK) return -1;
    int disagreements = 0;
    for (long trial = 1; trial <= TRIALS; trial++) {
        long long outer[2], inner[2];
        if (PAPI_read(slow, outer) != PAPI_OK || PAPI_read(fast, inner) != PAPI_OK) return -1;
        empty_loop.run(500 * trial);
        if (trial % 2) usleep(50);
        if (PAPI_read(fast, inner + 1) != PAPI_OK || PAPI_read(slow, outer + 1) != PAPI_OK)
            return -1;
        long long seen = inner[1] - inner[0];
        disagreements += seen < 1000 * trial || seen > outer[1] - outer[0];
    }
    return disagreements;
}

void check_user_reads(void) {
    const char *work = "user-space reads", *event = "disagreements with read()";
    /* The kernel maps no inherited counter, so that set can only use read(). */
    int fast = PAPI_NULL, slow = PAPI_NULL;
    int result = open_set(&fast, "PAPI_TOT_INS", false);
    if (result == PAPI_OK) result = open_set(&slow, "PAPI_TOT_INS", true);
    bool possible = result == PAPI_OK && PAPI_get_component_info(0)->fast_counter_read;
    int disagreements = possible ? count_disagreements(fast, slow) : 0;
    if (result != PAPI_OK)
        report_refusal(work, event, result);
    else if (!possible)
        report_skip(work, event,
                    "reads from user space are switched off; papi_component_avail says why");
    else if (disagreements < 0)
        report_error(work, event, papillon_error_detail());
    else
        report_result(work, event, 0, 0, disagreements);
    close_set(fast);
    close_set(slow);
}
