/* Whose work is counted: a command's, that of running processes, or that of CPUs. */
#ifndef TOOLS_PAPI_STAT_SUBJECT_H
#define TOOLS_PAPI_STAT_SUBJECT_H

#include "common/command/tool.h"
#include "papi_stat/numbers.h"

struct subject_options {
    text_list_t processes, cpus;
    bool all_cpus, per_cpu;
};

struct subject {
    enum { SUBJECT_COMMAND, SUBJECT_PROCESSES, SUBJECT_CPUS } kind;
    char **command; /* may be empty, except for the first kind */
    struct numbers processes, cpus;
    bool is_every_cpu, is_per_cpu;
    const char *title;
    const char *region; /* the same in every rank, so that papi_report merges them */
};

/* Fails the tool on a mistake. */
struct subject subject_choose(const struct subject_options *options, char **command);

#endif
