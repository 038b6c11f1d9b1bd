/* papi_doctor: what keeps this machine from counting, and the remedies. */
#include "common/command/events.h"
#include "common/command/tool.h"
#include "papi_doctor/findings.h"
#include "papi_doctor/site.h"
#include "papi_doctor/validation/kernels.h"
#include "papi_doctor/validation/validate.h"

#include <papillon.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool json, validates, judges_all;

static const option_t options[] = {
    JSON_OPTION(&json),
    {0, "validate", NULL,
     "Run loops with known counts on the CPU's counters, and compare each preset with its answer. "
     "Use an idle machine.",
     .flag = &validates},
    {0, "judge-all", NULL,
     "With --validate, also judge the events that an emulated CPU is not expected to count.",
     .flag = &judges_all},
    {0}};

static const tool_t tool = {
    "papi_doctor", "say what keeps this machine from counting, and what to do",
    .description = "Checks the installation, the loader's path, the limits of the user and each "
                   "component, and ends with "
                   "counts whose answers are known. Each line is ok, absent (the machine lacks "
                   "it), a limit or a problem.",
    .manual = "EXIT STATUS\n"
              "1 if there is a problem, or with --validate if a count is wrong.\n"
              "EXAMPLES\n"
              "  papi_doctor\n"
              "  papi_doctor --json | jq '.checks[] | select(.verdict == \"problem\")'\n"
              "  papi_doctor --validate",
    .options = options};

static void check_component(int index) {
    const PAPI_component_info_t *info = component_info(index);
    char diagnosis[4096] = "";
    papillon_diagnose(index, diagnosis, sizeof diagnosis);
    if (info->disabled) {
        bool is_wrong = info->disabled == PAPI_EINVAL || strstr(info->disabled_reason, ".yaml:");
        bool is_switched_off = info->disabled == PAPI_ECMP_DISABLED;
        enum verdict verdict = is_switched_off                ? VERDICT_ABSENT
                               : is_wrong                     ? VERDICT_PROBLEM
                               : info->disabled == PAPI_EPERM ? VERDICT_LIMIT
                                                              : VERDICT_ABSENT;
        finding(info->name, verdict, "%s", info->disabled_reason);
    } else if (info->partially_disabled && !*diagnosis) {
        finding(info->name, VERDICT_LIMIT, "%s", info->partially_disabled_reason);
    } else if (!*diagnosis) {
        finding(info->name, VERDICT_OK, "%s", info->description);
    }
    for (char *rest = diagnosis, *line; (line = strsep(&rest, "\n"));)
        if (*line && !strstr(line, " component is disabled"))
            finding(info->name, VERDICT_LIMIT, "%s", line);
}

static void fault_pages(long pages) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = (size_t)pages * page;
    volatile char *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return;
    madvise((void *)memory, size, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < size; at += page) memory[at] = 1;
    munmap((void *)memory, size);
}

/* `if_refused` is the verdict for an event that cannot be added. */
static void count_known(const char *event, void (*work)(long), long rounds, long long expected,
                        enum verdict if_refused) {
    int set = PAPI_NULL;
    long long count;
    work(1);
    PAPI_create_eventset(&set);
    if (PAPI_add_named_event(set, event) != PAPI_OK) {
        finding("known answer", if_refused, "%s cannot be counted: %s", event,
                papillon_error_detail());
        return;
    }
    int status = PAPI_start(set);
    work(rounds);
    if (status != PAPI_OK || PAPI_stop(set, &count) != PAPI_OK)
        finding("known answer", VERDICT_PROBLEM, "%s was not counted: %s", event,
                papillon_error_detail());
    else
        finding("known answer",
                count >= expected && count <= expected + expected / 50 ? VERDICT_OK
                                                                       : VERDICT_PROBLEM,
                "%s counted %lld, for work of %lld", event, count, expected);
}

int main(int argc, char **argv) {
    tool_begin(&tool, argc, argv);
    if (validates && json) tool_usage("--validate prints only a table");
    if (validates) {
        tool_start_library();
        return validate(judges_all);
    }
    findings_begin(json);
    if (!check_site()) return findings_end();
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) {
        finding("library", VERDICT_PROBLEM, "%s", papillon_error_detail());
        return findings_end();
    }
    for (int index = 0; index < PAPI_num_components(); index++) check_component(index);
    count_known("perf::PAGE-FAULTS", fault_pages, 2000, 2000, VERDICT_PROBLEM);
    count_known("PAPI_TOT_INS", empty_loop.run, 5000000, 10000000, VERDICT_ABSENT);
    return findings_end();
}
