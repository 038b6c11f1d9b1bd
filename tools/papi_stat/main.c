/* papi_stat: counts events over a command, a running process or the whole machine. */
#include "common/command/completion.h"
#include "measure/problems.h"
#include "papi_stat/metric_list.h"
#include "papi_stat/nvtx.h"
#include "papi_stat/output.h"
#include "papi_stat/signals.h"
#include "papi_stat/watch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { OWN_FAILURE = 125 };

static struct meter_settings settings;
static struct subject_options subject;
static struct output_settings output;
static long long interval_milliseconds, repeats = 1;
static text_list_t metric_lists;
static const char *topdown_level;
static bool lists_groups, lists_metrics, uses_nvtx;

static const option_t options[] = {
    {'e', "events", "EVENTS",
     "Count these events, separated by commas, in PAPI's or perf's syntax. Those in braces count "
     "together. May be repeated.",
     .list = &settings.events, .complete = complete_events},
    {'g', "group", "GROUPS", "Count these metric groups, by name or file. May be repeated.",
     .list = &settings.groups, .complete = complete_groups},
    {'M', "metrics", "METRICS",
     "Compute the vendor's metrics or groups of them, by perf's names. May be repeated.",
     .list = &metric_lists, .complete = complete_metrics},
    {0, "topdown", "LEVEL",
     "Print the topdown tree and name the bottleneck. By default it goes to level 3 on Intel, and "
     "elsewhere as deep as the vendor does.",
     .text = &topdown_level, .implied = ""},
    {'p', "pid", "PIDS",
     "Count these running processes and their threads, in place of the command. May be repeated.",
     .list = &subject.processes},
    {'a', "all-cpus", NULL, "Count everything on every CPU, in place of the command.",
     .flag = &subject.all_cpus},
    {'C', "cpu", "CPUS", "Count everything on these CPUs, such as 0-3,8. May be repeated.",
     .list = &subject.cpus},
    {'A', "per-cpu", NULL, "With -a or -C, also print the counts of each CPU.",
     .flag = &subject.per_cpu},
    {'I', "interval", "MS", "Also print the counts of every MS milliseconds.",
     .number = &interval_milliseconds, .lowest = 1, .highest = 1e9},
    {'r', "repeat", "N", "Run the command N times, and print means and standard deviations.",
     .number = &repeats, .lowest = 1, .highest = 1e6},
    {'o', "output", "FILE", "Print to FILE, or with - to standard output, not to standard error.",
     .text = &output.file},
    JSON_OPTION(&output.json),
    {0, "csv", NULL, "Print CSV.", .flag = &output.csv},
    {'x', "field-separator", "SEP", "Print the fields of perf stat -x, with SEP between them.",
     .text = &output.separator},
    {0, "save", NULL, "Also leave the result in papi_stat_output, as under an MPI launcher.",
     .flag = &output.save},
    {0, "nvtx", NULL,
     "Count each NVTX range of the command as a region, and leave the report in papi_hl_output, "
     "for papi_report.",
     .flag = &uses_nvtx},
    {0, "list-groups", NULL, "List the metric groups.", .flag = &lists_groups},
    {0, "list-metrics", NULL, "List the vendor's metrics for this CPU.", .flag = &lists_metrics},
    {0}};

static const tool_t tool = {
    "papi_stat",
    "count events and compute metrics for an unmodified program",
    .operands = "[--] COMMAND [ARGUMENT...]",
    .description =
        "Runs COMMAND and counts it from its exec on, with its threads and children. "
        "With no events or metrics chosen it gives the groups os, ipc and branches, as far as this "
        "machine can count them.\n"
        "With -p, -a or -C, counting lasts as long as COMMAND or, without one, until "
        "the processes end or Ctrl-C.",
    .manual = "MPI\n"
              "Under mpirun or srun each rank writes one file in papi_stat_output, in "
              "PAPI_OUTPUT_DIRECTORY or the working directory, and papi_report merges them.\n"
              "EXIT STATUS\n"
              "That of the command, which also gets the signals sent to papi_stat. 125 if "
              "papi_stat fails, 126 if the command cannot be run, 127 if it is not found.\n"
              "EXAMPLES\n"
              "  papi_stat -- make\n"
              "  papi_stat -g topdown,energy -r 5 -- ./solver input\n"
              "  papi_stat --topdown -M tma_info_thread_ipc -- ./solver\n"
              "  papi_stat -x, -e '{cycles,instructions}:u,duration_time' -- ./solver\n"
              "  papi_stat -e PAPI_TOT_INS -I 1000 -p 4711\n"
              "  mpirun -n 64 papi_stat -g flops -- ./solver && papi_report papi_stat_output",
    .options = options,
    .runs_command = true,
    .failure_status = OWN_FAILURE};

static int list_group(const char *name, void *failures) {
    papillon_group_t *group;
    if (papillon_group_load(name, &group) != PAPI_OK) {
        tool_warn("%s", papillon_error_detail());
        ++*(int *)failures;
        return PAPI_OK;
    }
    printf("%-12s %s\n", name, group->description);
    for (const papillon_group_metric_t *const *metric = group->metrics; *metric; metric++)
        printf("%14s %s%s%s%s\n", "", (*metric)->name, *(*metric)->unit ? " [" : "",
               (*metric)->unit, *(*metric)->unit ? "]" : "");
    papillon_group_free(group);
    return PAPI_OK;
}

static void check_settings(char **command) {
    settings.metrics = join_metric_options(&metric_lists, topdown_level, command);
    settings.subject = subject_choose(&subject, command);
    if (output.json + output.csv + (output.separator != NULL) > 1)
        tool_usage("give only one of --json, --csv and -x");
    if (output.separator && !*output.separator) tool_usage("-x needs a separator");
    if (repeats > 1 && !*command) tool_usage("-r needs a command to repeat");
    if (repeats > 1 && interval_milliseconds) tool_usage("give -r or -I, not both");
}

static void check_nvtx_settings(char **command) {
    check_settings(command);
    if (!*command || settings.subject.kind != SUBJECT_COMMAND)
        tool_usage("--nvtx counts a command that it starts, and not with -p, -a or -C");
    if (output.file || output.json || output.csv || output.separator || output.save || repeats > 1)
        tool_usage("--nvtx leaves one report for papi_report, which prints it in any format");
    if (interval_milliseconds) tool_usage("with --nvtx, set PAPI_HL_TIMELINE=1 in place of -I");
}

/* Ctrl-C is how counting without a command is meant to end. */
static const char *cut_short_by(const struct child *child) {
    int number = WIFSIGNALED(child->status) ? WTERMSIG(child->status) : signals_interruption();
    return number && (child->pid || number != SIGINT) ? signal_name(number) : NULL;
}

int main(int argc, char **argv) {
    char **command = tool_begin(&tool, argc, argv);
    if (lists_metrics) {
        list_metrics(output.json);
        return 0;
    }
    if (lists_groups) {
        int failures = 0;
        tool_check(papillon_visit_groups(list_group, &failures), "cannot list the groups");
        return failures ? OWN_FAILURE : 0;
    }
    problems_begin(tool.name);
    if (uses_nvtx) {
        check_nvtx_settings(command);
        run_with_nvtx(&settings, command);
    }
    if (output.separator && strcmp(output.separator, "\\t") == 0) output.separator = "\t";
    output.has_intervals = interval_milliseconds > 0;
    output_prepare(&output);
    check_settings(command);
    child_prepare(&settings.subject);

    static struct meter meter;
    static struct runs runs;
    struct child child;
    /* A run that fails ends the repeats: it is unlikely to have done the same work. */
    do {
        child = child_fork(command);
        if (runs.count == 0) tool_start_library();
        meter_open(&meter, &settings, child.pid);
        if (runs.count == 0)
            output_begin(&(struct measured){&meter.plan, &meter.named, &settings.subject});
        watch_run(&meter, &child, interval_milliseconds * 1000000, &runs);
        meter_stop(&meter);
    } while ((long long)runs.count < repeats && child.status == 0 && !signals_interruption());

    struct remarks remarks = {.cut_short = cut_short_by(&child)};
    /* Nor does a run that was cut short belong in the mean of whole ones. */
    if (runs.count > 1 && (child.status != 0 || signals_interruption())) {
        tool_warn("run %zu failed or was interrupted, and is left out", runs.count--);
        remarks.cut_short = NULL;
    }
    if (meter.lacks_hardware)
        remarks.note = "Hardware events cannot be counted here; papi_avail says why.";
    if (!output_total(runs.samples, runs.count, child_exit_status(&child), remarks) &&
        child.status == 0)
        return OWN_FAILURE;
    child_exit_alike(&child);
}
