#include "measure/run.h"

#include "measure/process_state.h"
#include "measure/ticks.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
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
static long long began_ticks;
static pid_t first_process;
static char proxy[48]; /* the process that started all ranks, or "" */

static long number_in(const char *variable) {
    const char *text = variable ? secure_getenv(variable) : NULL;
    if (!text) return -1;
    char *end;
    long number = strtol(text, &end, 10);
    bool is_whole = end > text && !end[strspn(end, " \t\r\n")];
    return is_whole && number >= 0 && number < 1L << 31 ? number : -1;
}

/* MPICH gives a job no name. But one process on each node starts its ranks and made their PMI
 * sockets, and on a single node that process and its start time will do. */
static void find_proxy(void) {
    long descriptor = number_in("PMI_FD");
    struct ucred peer;
    if (descriptor < 0 || number_in("PMI_SIZE") < 2 ||
        number_in("MPI_LOCALNRANKS") != number_in("PMI_SIZE") ||
        getsockopt((int)descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0)
        return;
    struct process_state state = process_state(peer.pid);
    if (state.exists) snprintf(proxy, sizeof proxy, "%d at %lld", peer.pid, state.started);
}

/* At load time, so that children forked before the first region agree, and before MPI_Finalize
 * closes the socket. */
__attribute__((constructor(101))) static void note_beginning(void) {
    int saved_errno = errno;
    clock_gettime(CLOCK_REALTIME, &began);
    began_ticks = ticks_now();
    first_process = getpid();
    find_proxy();
    errno = saved_errno;
}

/* A hash, as a launcher's values may be long, and one of them is a key. */
static unsigned long long hash_job(const struct launcher *launcher) {
    unsigned long long hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < 3 && launcher->job[i]; i++) {
        const char *text = secure_getenv(launcher->job[i]);
        do hash = (hash ^ (unsigned char)(text ? *text : 0)) * 0x100000001b3;
        while (text && *text++);
    }
    return hash;
}

static void name_job(struct run *run, const struct launcher *launcher) {
    /* One rank may be an interactive shell, in which each command is a run of its own. */
    if (run->ranks == 1) return;
    bool has_name = secure_getenv(launcher->job[0]);
    run->kind = has_name || *proxy ? RUN_JOB : RUN_RANKS;
    if (has_name)
        snprintf(run->id, sizeof run->id, "job %016llx", hash_job(launcher));
    else if (*proxy)
        snprintf(run->id, sizeof run->id, "launcher %s", proxy);
    else
        snprintf(run->id, sizeof run->id, "ranks %ld", run->ranks);
}

struct run run_identify(void) {
    struct run run = {.rank = -1,
                      .ranks = -1,
                      .is_forked = getpid() != first_process,
                      .began = began,
                      .began_ticks = began_ticks};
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

/* A run's id is its job's, followed from the second run on by this and the number. */
#define NUMBER_MARK " #"

static size_t job_length(const char *id) {
    const char *mark = strstr(id, NUMBER_MARK);
    return mark ? (size_t)(mark - id) : strlen(id);
}

void run_set_number(struct run *run, long number) {
    size_t length = job_length(run->id);
    run->number = number;
    run->id[length] = '\0';
    if (number > 1) snprintf(run->id + length, sizeof run->id - length, NUMBER_MARK "%ld", number);
}

long run_number_in_job(const struct run *run, const char *id) {
    size_t length = job_length(run->id);
    if (run->kind != RUN_JOB || job_length(id) != length || strncmp(id, run->id, length) != 0)
        return 0;
    long number = id[length] ? strtol(id + length + strlen(NUMBER_MARK), NULL, 10) : 1;
    return number > 0 && number < INT_MAX ? number : 0;
}
