#include "measure/regions/session.h"

#include "common/failure.h"
#include "common/message/message.h"
#include "measure/choose.h"
#include "measure/problems.h"
#include "measure/regions/checkpoints.h"
#include "measure/regions/choices.h"
#include "measure/regions/fatal_signals.h"
#include "measure/regions/saving.h"
#include "measure/vendor/choose.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

THREAD_LOCAL struct region_thread *own_thread;

/* The lock is for adopting the plan and for adding a thread. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER, planning = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_off;
static pthread_key_t exit_key;
static bool has_exit_key;

static struct report report = {.source = "regions"}; /* complete once it has a plan */

/* Those before `own_threads` are a parent process's. */
static _Atomic(struct thread_records *) all_threads;
static _Atomic(struct thread_records *) *own_threads = &all_threads, *end_of_threads = &all_threads;

static void end_thread(void *context) {
    struct region_thread *thread = context;
    counting_stop(thread, "when its thread ended");
    if (thread->is_live) checkpoints_remove_thread();
    thread->is_live = false;
}

/* A child keeps the plan, and starts with no regions. */
static void after_fork_in_child(void) {
    lock = planning = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    problems_begin(REGIONS_PREFIX);
    checkpoints_after_fork();
    while (*own_threads) own_threads = &(*own_threads)->next;
    end_of_threads = own_threads;
    own_thread = NULL;
    if (has_exit_key) pthread_setspecific(exit_key, NULL);
}

static void begin_session(void) {
    problems_begin(REGIONS_PREFIX);
    choices_read();
    if (choices.is_off) is_off = true;
    has_exit_key = pthread_key_create(&exit_key, end_thread) == 0;
    if (pthread_atfork(NULL, NULL, after_fork_in_child) == 0) return;
    problem("out of memory; no region is measured");
    is_off = true;
}

bool session_is_on(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, begin_session);
    return !is_off;
}

void session_end(void) {
    is_off = true;
    for (struct thread_records *records = *own_threads; records; records = records->next)
        counting_owner(records)->quick_set = PAPI_NULL;
}

/* Discovering the whole topology takes longer than all the rest of the start, so it is left for
 * CPUs that the kernel does not name. */
static void describe_cpu(void) {
    char head[512] = "";
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (file) {
        head[fread(head, 1, sizeof head - 1, file)] = '\0';
        fclose(file);
    }
    const char *line = strstr(head, "model name");
    if (!line || sscanf(line, "model name : %127[^\n]", report.cpu) != 1)
        report_describe_cpu(&report);
    papillon_clock_range(&report.lowest_mhz, &report.highest_mhz);
}

static void make_plan(struct plan *plan, struct collector *collector) {
    const char *events = choices_list("PAPI_EVENTS"), *groups = choices_list("PAPI_GROUPS");
    const char *metrics = choices_list("PAPI_METRICS");
    choose_events(plan, collector, events);
    choose_groups(plan, collector, groups);
    choose_metrics(plan, collector, metrics);
    /* Not both, since software events would make each read a system call. */
    if (!*events && !*groups && !*metrics && !choose_group_if_possible(plan, collector, "ipc"))
        choose_groups(plan, collector, "os");
}

/* Returns the plan of the run, which is `offered` unless another came first. */
static const struct plan *adopt_plan(const struct plan *offered) {
    pthread_mutex_lock(&lock);
    if (offered && !report.plan) {
        for (size_t i = 0; choices.is_verbose && i < offered->count; i++)
            message_print(REGIONS_PREFIX ": counting ", offered->events[i]->key, NULL);
        report.command = program_invocation_short_name;
        report.plan = offered;
    }
    const struct plan *plan = report.plan;
    pthread_mutex_unlock(&lock);
    return plan;
}

/* A thread that is making the plan may be waiting for the loader, whose lock a region in a
 * library's constructor holds. So after a while a thread goes on, and makes a plan itself. */
static bool await_turn_to_plan(void) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += 2;
    return pthread_mutex_timedlock(&planning, &until) == 0;
}

/* Numbers are given out from the lowest up, so this tells how many are taken. */
static rlim_t lowest_free_descriptor(void) {
    int descriptor = open("/", O_PATH | O_CLOEXEC);
    if (descriptor < 0) return RLIM_INFINITY;
    close(descriptor);
    return (rlim_t)descriptor;
}

/* Each event of each thread may take a descriptor. The program needs some too, as does the report.
 */
static void add_planned_within_limit(struct collector *collector) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &limit);
    rlim_t before = lowest_free_descriptor();
    collector_add_planned(collector);
    rlim_t after = lowest_free_descriptor();
    if (after <= before || after <= limit.rlim_cur - limit.rlim_cur / 4) return;
    collector_close(collector);
    problem("some threads have times only, since their counters would take the last quarter of the "
            "program's %llu descriptors; raise `ulimit -n`, or count fewer events",
            (unsigned long long)limit.rlim_cur);
}

/* Returns NULL when memory is out. */
static struct collector *open_collector(void) {
    struct collector *collector = malloc(sizeof *collector);
    if (!collector) return NULL;
    struct target target = {TARGET_OWN_THREAD, .is_multiplexed = choices.is_multiplexed};
    bool has_turn = await_turn_to_plan();
    struct plan *fresh = adopt_plan(NULL) ? NULL : calloc(1, sizeof *fresh);
    collector_init(collector, fresh, target);
    if (fresh) make_plan(fresh, collector);
    const struct plan *plan = adopt_plan(fresh);
    if (fresh && plan == fresh) {
        describe_cpu();
    } else if (plan) {
        collector_close(collector);
        if (fresh) plan_free(fresh);
        collector_init(collector, plan, target);
        add_planned_within_limit(collector);
    }
    if (has_turn) pthread_mutex_unlock(&planning);
    if (plan) return collector;
    free(collector);
    return NULL;
}

static struct region_thread *add_thread(const struct plan *plan) {
    struct region_thread *thread = counting_new_thread(plan, choices.has_timeline);
    if (!thread) return NULL;
    pthread_mutex_lock(&lock);
    *end_of_threads = &thread->tree.records;
    end_of_threads = &thread->tree.records.next;
    if (*own_threads == &thread->tree.records) {
        saving_begin(&report, *own_threads);
        if (choices.checkpoint_seconds > 0) fatal_signals_catch();
    }
    pthread_mutex_unlock(&lock);
    return thread;
}

static int start_thread(void) {
    if (own_thread) counting_stop(own_thread, "at PAPI_shutdown");
    if (PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT)
        papillon_note_high_level();
    else
        problem("the library cannot start, so regions have times only: %s",
                papillon_error_detail());
    struct collector *collector = open_collector();
    if (!collector) return PAPI_ENOMEM;
    if (!own_thread) own_thread = add_thread(collector->plan);
    if (!own_thread) {
        collector_close(collector);
        free(collector);
        return PAPI_ENOMEM;
    }
    if (has_exit_key && pthread_setspecific(exit_key, own_thread) == 0 && !own_thread->is_live) {
        own_thread->is_live = true;
        checkpoints_add_thread();
    }
    return counting_start(own_thread, collector) ? PAPI_OK : PAPI_ENOMEM;
}

int session_start_thread(void) {
    int saved_errno = errno, cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state); /* it would keep our locks */
    papillon_mute_errors();
    int status = start_thread();
    papillon_unmute_errors();
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
    return status == PAPI_OK ? PAPI_OK : fail_no_memory();
}
