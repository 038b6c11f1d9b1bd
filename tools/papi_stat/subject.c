#include "papi_stat/subject.h"

#include "common/pasted.h"
#include "common/perf/files.h"
#include "common/perf/ranges.h"
#include "papi_stat/tasks.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* pidof and pgrep give blanks and line ends. */
static const char SEPARATORS[] = ", \t\r\n";

static void add_process(struct subject *subject, const char *word) {
    char *end;
    long long id = strtoll(word, &end, 10);
    if (*end || id < 1 || id > INT_MAX) tool_usage("-p takes numbers of processes, not '%s'", word);
    int process = process_of((int)id);
    if (!process) tool_fail("cannot attach to process %lld: %s", id, strerror(errno));
    if (!process_is_live(process)) tool_fail("process %d has ended", process);
    numbers_add(&subject->processes, process);
}

static bool add_ranges(struct numbers *cpus, const char *text) {
    uint64_t bits[PERF_MAX_CPUS / 64];
    if (!perf_ranges_parse(text, bits, PERF_MAX_CPUS)) return false;
    for (int cpu = 0; cpu < PERF_MAX_CPUS; cpu++)
        if (bits[cpu / 64] >> cpu % 64 & 1) numbers_add(cpus, cpu);
    return true;
}

static void add_cpus(struct subject *subject, const char *word) {
    if (!add_ranges(&subject->cpus, word))
        tool_usage("-C takes numbers of CPUs and ranges, as in 0-3,8, not '%s'", word);
}

static void add_each(struct subject *subject, const text_list_t *lists, const char *option,
                     void (*add)(struct subject *subject, const char *word)) {
    for (size_t i = 0; i < lists->count; i++) {
        char *copy = pasted_clean(tool_format("%s", lists->items[i]), PASTED_PUNCTUATION_TOO);
        if (!copy[strspn(copy, SEPARATORS)]) tool_usage("%s has an empty list", option);
        for (char *rest = copy, *word; (word = strsep(&rest, SEPARATORS));)
            if (*word) add(subject, word);
        free(copy);
    }
}

static struct numbers online_cpus(void) {
    static const char path[] = "/sys/devices/system/cpu/online";
    char text[PERF_FILE_SIZE] = "";
    struct numbers cpus = {0};
    FILE *file = fopen(path, "re");
    if (!file || !fgets(text, sizeof text, file))
        tool_fail("cannot read %s: %s", path, strerror(errno));
    fclose(file);
    text[strcspn(text, "\n")] = '\0';
    if (!add_ranges(&cpus, text) || cpus.count == 0) tool_fail("%s lists no CPUs", path);
    return cpus;
}

static void choose_cpus(struct subject *subject, const struct subject_options *options) {
    struct numbers online = online_cpus();
    add_each(subject, &options->cpus, "-C", add_cpus);
    for (size_t i = 0; i < subject->cpus.count; i++)
        if (!numbers_have(&online, subject->cpus.items[i]))
            tool_fail("CPU %d is absent or offline; those online are %s", subject->cpus.items[i],
                      numbers_text(&online, true));
    for (size_t i = 0; options->cpus.count == 0 && i < online.count; i++)
        numbers_add(&subject->cpus, online.items[i]);
    subject->kind = SUBJECT_CPUS;
    subject->is_every_cpu = subject->cpus.count == online.count;
    subject->is_per_cpu = options->per_cpu;
    free(online.items);
    char *list = numbers_text(&subject->cpus, true);
    subject->title = subject->region =
        subject->is_every_cpu ? "all CPUs"
                              : tool_format("CPU%s %s", subject->cpus.count > 1 ? "s" : "", list);
    free(list);
}

static void choose_processes(struct subject *subject, const struct subject_options *options) {
    add_each(subject, &options->processes, "-p", add_process);
    subject->kind = SUBJECT_PROCESSES;
    char *list = numbers_text(&subject->processes, false);
    subject->title = tool_format("process%s %s", subject->processes.count > 1 ? "es" : "", list);
    subject->region = "process";
    free(list);
}

static void choose_command(struct subject *subject) {
    char **command = subject->command;
    size_t size = 1;
    for (char **word = command; *word; word++) size += strlen(*word) + 1;
    char *line = tool_allocate(size, 1), *end = line;
    for (char **word = command; *word; word++)
        end = stpcpy(stpcpy(end, word > command ? " " : ""), *word);
    subject->title = line;
    subject->region = basename(*command);
}

struct subject subject_choose(const struct subject_options *options, char **command) {
    struct subject subject = {.command = command};
    bool has_cpus = options->all_cpus || options->cpus.count > 0;
    if (has_cpus && options->processes.count > 0) tool_usage("give -p, or -a or -C, not both");
    if (options->per_cpu && !has_cpus) tool_usage("--per-cpu needs -a or -C");
    if (has_cpus)
        choose_cpus(&subject, options);
    else if (options->processes.count > 0)
        choose_processes(&subject, options);
    else if (*command)
        choose_command(&subject);
    else
        tool_usage("give a command, -p, -a or -C");
    return subject;
}
