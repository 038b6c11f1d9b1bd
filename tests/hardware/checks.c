#include "hardware/checks.h"

#include "hardware/report.h"

#include <glob.h>
#include <math.h>
#include <papillon.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

/* Enough to drown the library's own work, and to stream past any cache. */
enum { ROUNDS = 1000000, STREAM_ROUNDS = 32 * ROUNDS };

static bool exists(const char *pattern) {
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0) return false;
    globfree(&found);
    return true;
}

#define ARM_EVENTS "/sys/bus/event_source/devices/armv[89]*/events/"

/* Returns a reason that holds for presets at large, or NULL. */
static const char *obstacle_to_preset(const char *event) {
    if (strncmp(event, "PAPI_", 5) != 0) return NULL;
    if (PAPI_query_named_event("PAPI_TOT_INS") != PAPI_OK) return papillon_error_detail();
    /* An emulated Arm PMU accepts any event and counts 0. Every real one has the cache events. */
    bool is_emulated = exists(ARM_EVENTS "inst_retired") && !exists(ARM_EVENTS "l1d_cache");
    return is_emulated && strncmp(event, "PAPI_TOT_", 9) != 0
               ? "this PMU is emulated, and counts only instructions and cycles"
               : NULL;
}

/* Returns why a new set cannot count the event, or NULL. */
static const char *open_set(int *set, const char *event, bool inherit) {
    if (PAPI_create_eventset(set) != PAPI_OK) return papillon_error_detail();
    PAPI_option_t option = {.inherit = {.eventset = *set, .inherit = PAPI_INHERIT_ALL}};
    if (inherit && (PAPI_assign_eventset_component(*set, 0) != PAPI_OK ||
                    PAPI_set_opt(PAPI_INHERIT, &option) != PAPI_OK))
        return papillon_error_detail();
    return PAPI_add_named_event(*set, event) == PAPI_OK ? NULL : papillon_error_detail();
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

static bool measure(int set, const struct kernel *kernel, bool doubles, double *median) {
    bool streams = kernel == &sequential_reads || kernel == &sequential_writes;
    long rounds = streams ? STREAM_ROUNDS : ROUNDS;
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
    int set = PAPI_NULL;
    const char *obstacle = obstacle_to_preset(event);
    if (!obstacle) obstacle = open_set(&set, event, false);
    if (!obstacle && kernel->prepare) obstacle = kernel->prepare();
    double measured, amount = !obstacle && kernel->amount ? kernel->amount() : 1;
    if (obstacle)
        report_skip(kernel->name, event, obstacle);
    else if (!measure(set, kernel, holds_doubles(event), &measured))
        report_error(kernel->name, event, papillon_error_detail());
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
    const char *obstacle = open_set(&fast, "PAPI_TOT_INS", false);
    if (!obstacle) obstacle = open_set(&slow, "PAPI_TOT_INS", true);
    if (!obstacle && !PAPI_get_component_info(0)->fast_counter_read)
        obstacle = "reads from user space are switched off; papi_component_avail says why";
    int disagreements = obstacle ? 0 : count_disagreements(fast, slow);
    if (obstacle)
        report_skip(work, event, obstacle);
    else if (disagreements < 0)
        report_error(work, event, papillon_error_detail());
    else
        report_result(work, event, 0, 0, disagreements);
    close_set(fast);
    close_set(slow);
}
