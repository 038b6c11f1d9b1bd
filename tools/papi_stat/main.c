/* papi_stat: counts events over a command, a running process or the whole machine. */
#include "common/command/completion.h"
#include "measure/problems.h"
#include "papi_stat/child.h"
#include "papi_stat/meter.h"
#include "papi_stat/output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { OWN_FAILURE = 125 };

/* Counters that wrap, and topdown's coarse fractions, must be read now and then. */
static const long long READ_EVERY_NANOSECONDS = 2000000000;

static struct meter_settings settings;
static struct output_settings output;
static long long interval_milliseconds, repeats = 1;
static bool lists_groups;

static const option_t options[] = {
    {'e', "events", "EVENTS", "Count these events, separated by commas. May be repeated.",
     .list = &settings.events, .complete = complete_events},
    {'g', "group", "GROUPS", "Count these metric groups, by name or file. May be repeated.",
     .list = &settings.groups, .complete = complete_groups},
    {'p', "pid", "PID", "Count a running process and its threads, in place of the command.",
     .number = &settings.process, .lowest = 1, .highest = INT_MAX},
    {'a', "all-cpus", NULL, "Count everything on every CPU, in place of the command.",
     .flag = &settings.all_cpus},
    {'I', "interval", "MS", "Also print the counts of every MS milliseconds.",
     .number = &interval_milliseconds, .lowest = 1, .highest = 1e9},
    {'r', "repeat", "N", "Run the command N times, and print means and standard deviations.",
     .number = &repeats, .lowest = 1, .highest = 1e6},
    {'o', "output", "FILE", "Print to FILE, or with - to standard output, not to standard error.",
     .text = &output.file},
    JSON_OPTION(&output.json),
    {0, "csv", NULL, "Print CSV.", .flag = &output.csv},
    {0, "save", NULL, "Also leave the result in papi_stat_output, as under an MPI launcher.",
     .flag = &output.save},
    {0, "list-groups", NULL, "List the metric groups.", .flag = &lists_groups},
    {0}};

static const tool_t tool = {
    "papi_stat",
    "count events and compute metrics for an unmodified program",
    .operands = "[--] COMMAND [ARGUMENT...]",
    .description = "Runs COMMAND and counts it from its exec on, with its threads and children. "
                   "With no -e or -g it gives the groups os, ipc and branches, as far as this "
                   "machine can count them.\n"
                   "With -p or -a, counting lasts as long as COMMAND or, without one, until the "
                   "process ends or Ctrl-C.",
    .manual = "MPI\n"
              "Under mpirun or srun each rank writes one file in papi_stat_output, in "
              "PAPI_OUTPUT_DIRECTORY or the working directory, and papi_report merges them.\n"
              "EXIT STATUS\n"
              "That of the command, which also gets the signals sent to papi_stat. 125 if "
              "papi_stat fails, 126 if the command cannot be run, 127 if it is not found.\n"
              "EXAMPLES\n"
              "  papi_stat -- make\n"
              "  papi_stat -g topdown,energy -r 5 -- ./solver input\n"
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
    if (!*command && !settings.process && !settings.all_cpus)
        tool_usage("give a command, -p or -a");
    if (settings.process && settings.all_cpus) tool_usage("give -p or -a, not both");
    if (output.json && output.csv) tool_usage("give --json or --csv, not both");
    if (repeats > 1 && !*command) tool_usage("-r needs a command to repeat");
    if (repeats > 1 && interval_milliseconds) tool_usage("give -r or -I, not both");
}

static bool counts_command(void) { return !settings.process && !settings.all_cpus; }

static char *describe_subject(char **command) {
    if (settings.process) return tool_format("process %lld", settings.process);
    if (settings.all_cpus) return tool_format("all CPUs");
    size_t size = 1;
    for (char **word = command; *word; word++) size += strlen(*word) + 1;
    char *line = tool_allocate(size, 1), *end = line;
    for (char **word = command; *word; word++)
        end = stpcpy(stpcpy(end, word > command ? " " : ""), *word);
    return line;
}

/* The same in every rank, so that papi_report merges them. */
static const char *name_region(char **command) {
    if (*command && counts_command()) return basename(*command);
    return settings.process ? "process" : "all CPUs";
}

static double seconds_of(struct timeval time) {
    return counts_command() ? (double)(time.tv_sec * 1000000 + time.tv_usec) / 1e6 : NAN;
}

static struct sample follow(struct meter *meter, struct child *child) {
    meter_start(meter);
    long long start = PAPI_get_real_nsec(), period = interval_milliseconds * 1000000;
    long long due = period ? start + period : LLONG_MAX;
    child_release(child);
    for (long long now = start, goes_on = true; goes_on;) {
        long long latest = now + READ_EVERY_NANOSECONDS;
        goes_on = child_wait_until(child, (pid_t)settings.process, due < latest ? due : latest);
        meter_read(meter);
        now = PAPI_get_real_nsec();
        if (!period || (goes_on && now < due)) continue;
        struct sample interval = {meter_take(meter, MARK_INTERVAL), NAN, NAN};
        output_interval(&interval, (double)(now - start) / 1e9);
        free(interval.growth);
        due = now + period - (now - start) % period;
    }
    return (struct sample){meter_take(meter, MARK_START), seconds_of(child->usage.ru_utime),
                           seconds_of(child->usage.ru_stime)};
}

int main(int argc, char **argv) {
    char **command = tool_begin(&tool, argc, argv);
    if (lists_groups) {
        int failures = 0;
        tool_check(papillon_visit_groups(list_group, &failures), "cannot list the groups");
        return failures ? OWN_FAILURE : 0;
    }
    check_settings(command);
    problems_begin(tool.name);
    signals_catch();

    static struct meter meter;
    static struct sample *samples;
    struct child child;
    size_t runs = 0;
    /* A run that fails ends the repeats: it is unlikely to have done the same work. */
    do {
        child = child_fork(command);
        if (runs == 0) tool_start_library();
        meter_open(&meter, &settings, child.pid);
        if (runs == 0)
            output_open(&output, &meter.plan, describe_subject(command), name_region(command));
        samples = tool_resize(samples, runs + 1, sizeof *samples);
        samples[runs++] = follow(&meter, &child);
        meter_stop(&meter);
    } while ((long long)runs < repeats && child.status == 0 && !signals_interrupted());

    /* Nor does a run that was cut short belong in the mean of whole ones. */
    if (runs > 1 && (child.status != 0 || signals_interrupted()))
        tool_warn("run %zu failed or was interrupted, and is left out", runs--);
    const char *note = meter.lacks_hardware
                           ? "Hardware events cannot be counted here; papi_avail says why."
                           : NULL;
    if (!output_total(samples, runs, child_exit_status(&child), note) && child.status == 0)
        return OWN_FAILURE;
    child_exit_alike(&child);
}
