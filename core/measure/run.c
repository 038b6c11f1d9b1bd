#include "run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In order of preference, since mpirun may itself be started by Slurm. */
static const struct launcher {
    const char *rank, *ranks;
    const char *job[3]; /* if the first is set, these together tell one launch from another */
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK",
     "OMPI_COMM_WORLD_SIZE",
     {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"}},
    {"ALPS_APP_PE", NULL, {"ALPS_APP_ID"}},
    {"PMI_RANK", "PMI_SIZE", {"PMI_JOBID"}},
    {"SLURM_PROCID",
     "SLURM_STEP_NUM_TASKS",
     {"SLURM_STEP_ID", "SLURM_JOB_ID", "SLURM_RESTART_COUNT"}},
    {"PMIX_RANK", NULL, {"PMIX_NAMESPACE"}},
};

static struct timespec began;
static pid_t first_process;

/* At load time, so that children forked before the first region agree on both. */
__attribute__((constructor)) static void note_beginning(void) {
    clock_gettime(CLOCK_REALTIME, &began);
    first_process = getpid();
}

static long number_in(const char *variable) {
    const char *text = variable ? secure_getenv(variable) : NULL;
    if (!text) return -1;
    char *end;
    long number = strtol(text, &end, 10);
    bool is_whole = end > text && !end[strspn(end, " \t\r\n")];
    return is_whole && number >= 0 && number < 1L << 31 ? number : -1;
}

static void name_job(struct run *run, const struct launcher *launcher) {
    /* One rank may be an interactive shell, in which each command is a run of its own. */
    if (run->ranks == 1) return;
    run->kind = secure_getenv(launcher->job[0]) ? RUN_JOB : RUN_RANKS;
    /* A hash, as a launcher's values may be long, and one of them is a key. */
    unsigned long long hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < 3 && launcher->job[i]; i++) {
        const char *text = secure_getenv(launcher->job[i]);
        do hash = (hash ^ (unsigned char)(text ? *text : 0)) * 0x100000001b3;
        while (text && *text++);
    }
    if (run->kind == RUN_JOB)
        snprintf(run->id, sizeof run->id, "job %016llx", hash);
    else
        snprintf(run->id, sizeof run->id, "ranks %ld", run->ranks);
}

struct run run_identify(void) {
    struct run run = {
        .rank = -1, .ranks = -1, .is_forked = getpid() != first_process, .began = began};
    gethostname(run.host, sizeof run.host - 1);
    snprintf(run.id, sizeof run.id, "process %d at %lld.%09ld", first_process,
             (long long)began.tv_sec, began.tv_nsec);
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers && run.rank < 0; i++) {
        run.rank = number_in(launchers[i].rank);
        if (run.rank < 0) continue;
        run.ranks = number_in(launchers[i].ranks);
        name_job(&run, &launchers[i]);
    }
    return run;
}
