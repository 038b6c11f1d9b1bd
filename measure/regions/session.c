#include "measure/regions/session.h"

#include "common/ascii.h"
#include "common/pasted.h"
#include "common/failure.h"
#include "measure/choose.h"
#include "measure/problems.h"
#include "measure/run_folder.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PREFIX "PAPI-HL"

THREAD_LOCAL struct region_thread *own_thread;

/* The lock is for adopting the plan and for adding a thread. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER, planning = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_off;
static pthread_key_t exit_key;
static bool has_exit_key;

static struct { bool is_multiplexed, keeps_each_visit, prints_report, is_verbose; } chosen;

static struct report report = {.source = "regions"}; /* complete once it has a plan */
static char *folder;
static struct moment origin;

/* Those before `own_threads` are a parent process's. */
static _Atomic(struct thread_records *) all_threads;
static _Atomic(struct thread_records *) *own_threads = &all_threads, *end_of_threads = &all_threads;

/* ---- Starting ---- */

static void end_thread(void *thread) { counting_stop(thread, "when its thread ended"); }

/* A child keeps the plan, and starts with no regions. */
static void after_fork_in_child(void) {
    lock = planning = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    problems_begin(PREFIX);
    while (*own_threads) own_threads = &(*own_threads)->next;
    end_of_threads = own_threads;
    own_thread = NULL;
    if (has_exit_key) pthread_setspecific(exit_key, NULL);
}

static const char *list_in(const char *variable) {
    const char *list = secure_getenv(variable);
    return list ? pasted_skip(list, LIST_SEPARATORS) : "";
}

static bool is_only(const char *list, const char *word) {
    size_t length = ascii_prefix(list, word);
    return length > 0 && !*pasted_skip(list + length, LIST_SEPARATORS);
}

static bool says_no(const char *text) {
    return !*text || is_only(text, "0") || is_only(text, "no") || is_only(text, "off") ||
           is_only(text, "false");
}

static void read_choices(void) {
    problems_begin(PREFIX);
    if (is_only(list_in("PAPI_EVENTS"), "NONE")) is_off = true;
    /* PAPI's own variables are switched on by any value, even 0. */
    chosen.is_multiplexed = secure_getenv("PAPI_MULTIPLEX");
    chosen.prints_report = secure_getenv("PAPI_REPORT");
    chosen.is_verbose = secure_getenv("PAPI_HL_VERBOSE");
    chosen.keeps_each_visit = !says_no(list_in("PAPI_HL_EACH_VISIT"));
    has_exit_key = pthread_key_create(&exit_key, end_thread) == 0;
    if (pthread_atfork(NULL, NULL, after_fork_in_child) == 0) return;
    problem("out of memory; no region is measured");
    is_off = true;
}

bool session_is_on(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_choices);
    return !is_off;
}

bool session_keeps_each_visit(void) { return chosen.keeps_each_visit; }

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
    const char *events = list_in("PAPI_EVENTS"), *groups = list_in("PAPI_GROUPS");
    choose_events(plan, collector, events);
    choose_groups(plan, collector, groups);
    /* Not both, since software events would make each read a system call. */
    if (!*events && !*groups && !choose_group_if_possible(plan, collector, "ipc"))
        choose_groups(plan, collector, "os");
}

/* Returns the plan of the run, which is `offered` unless another came first. */
static const struct plan *adopt_plan(const struct plan *offered) {
    pthread_mutex_lock(&lock);
    if (offered && !report.plan) {
        for (size_t i = 0; chosen.is_verbose && i < offered->count; i++)
            dprintf(STDERR_FILENO, PREFIX ": counting %s\n", offered->events[i]->key);
        if (!folder) folder = run_folder_locate("papi_hl_output");
        origin = moment_now();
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

/* Returns NULL when memory is out. */
static struct collector *open_collector(void) {
    struct collector *collector = malloc(sizeof *collector);
    if (!collector) return NULL;
    struct target target = {TARGET_OWN_THREAD, .is_multiplexed = chosen.is_multiplexed};
    bool has_turn = await_turn_to_plan();
    struct plan *fresh = adopt_plan(NULL) ? NULL : calloc(1, sizeof *fresh);
    collector_init(collector, fresh, target);
    if (fresh) make_plan(fresh, collector);
    const struct plan *plan = adopt_plan(fresh);
    if (fresh && plan == fresh) describe_cpu();
    if (has_turn) pthread_mutex_unlock(&planning);
    if (!plan) {
        free(collector);
        return NULL;
    }
    if (plan == fresh) return collector;
    if (fresh) {
        collector_close(collector);
        plan_free(fresh);
    }
    collector_init(collector, plan, target);
    collector_add_planned(collector);
    return collector;
}

static struct region_thread *add_thread(const struct plan *plan) {
    struct region_thread *thread = counting_new_thread(plan);
    if (!thread) return NULL;
    pthread_mutex_lock(&lock);
    *end_of_threads = &thread->tree.records;
    end_of_threads = &thread->tree.records.next;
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
    if (has_exit_key) pthread_setspecific(exit_key, own_thread);
    return counting_start(own_thread, collector) ? PAPI_OK : PAPI_ENOMEM;
}

int session_start_thread(void) {
    int saved_errno = errno;
    papillon_mute_errors();
    int status = start_thread();
    papillon_unmute_errors();
    errno = saved_errno;
    return status == PAPI_OK ? PAPI_OK : fail_no_memory();
}

/* ---- Ending ---- */

static struct region_thread *owner_of(struct thread_records *records) {
    return (struct region_thread *)((char *)records - offsetof(struct region_thread, tree.records));
}

/* A thread that is still running is shut out of further calls, but not waited for. */
static void close_thread(struct region_thread *thread) {
    thread->quick_set = PAPI_NULL;
    for (struct region *open = thread->tree.current; open && open->outer; open = open->outer) {
        open->record.unfinished++;
        problem("region \"%.200s\" was never ended, so that visit is left out", open->record.name);
    }
}

/* A destructor runs after the program's exit handlers, which may hold regions too. */
__attribute__((destructor)) static void write_report(void) {
    report.threads = *own_threads;
    if (!report.threads) return;
    is_off = true;
    for (struct thread_records *records = report.threads; records; records = records->next)
        close_thread(owner_of(records));
    report.run = run_identify();
    report.tick = tick_length_since(origin);
    if (folder && run_folder_publish(folder, &report) && chosen.is_verbose)
        dprintf(STDERR_FILENO, PREFIX ": the report is in %s\n", folder);
    if (!chosen.prints_report) return;
    printf("\n\nPAPI-HL Output:\n");
    report_write(&report, stdout);
    fflush(stdout);
}
