/* An exit may come from a signal handler that has interrupted malloc, or a call of ours. So nothing
 * on the way to the file allocates or locks. Writers take turns, each with its signals blocked, so
 * none waits for a thread that it has interrupted. */
#include "measure/regions/saving.h"

#include "common/failure.h"
#include "common/message/message.h"
#include "measure/problems.h"
#include "measure/regions/choices.h"
#include "measure/regions/fatal_signals.h"
#include "measure/regions/session.h"
#include "measure/regions/snapshot.h"
#include "measure/run_folder.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct report report;
static char *folder;
static struct moment origin;

static _Atomic pid_t owner;  /* the process that the above belong to, and not a forked child */
static _Atomic pid_t writer; /* the thread whose turn it is, or 0 */
static atomic_bool is_final, is_dying;

void saving_begin(const struct report *description, struct thread_records *threads) {
    struct run parents = report.run;
    if (!report.plan) {
        folder = run_folder_locate("papi_hl_output");
        origin = moment_now();
    }
    report = *description;
    report.run = run_identify();
    if (parents.number) run_set_number(&report.run, parents.number);
    report.threads = threads;
    writer = 0;
    is_final = is_dying = false;
    if (folder) run_folder_claim(folder, &report);
    owner = getpid();
}

/* ---- Taking turns ---- */

struct turn {
    struct write_guard guard;
    sigset_t mask;
    bool is_taken;
};

/* A file system that hangs must not keep a fatal signal from ending the process. */
static bool begin_turn(struct turn *turn, bool is_in_haste) {
    enum { MOST_NAPS = 20000 };
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &turn->mask);
    write_guard_begin(&turn->guard);
    papillon_mute_errors();
    pid_t own = (pid_t)syscall(SYS_gettid), other = 0;
    for (int naps = 0; !(turn->is_taken = atomic_compare_exchange_strong(&writer, &other, own));
         naps += is_in_haste, other = 0) {
        if (other == own || naps == MOST_NAPS) break;
        nap();
    }
    return turn->is_taken && !is_final;
}

static void end_turn(const struct turn *turn) {
    if (turn->is_taken) writer = 0;
    papillon_unmute_errors();
    write_guard_end(&turn->guard);
    pthread_sigmask(SIG_SETMASK, &turn->mask, NULL);
}

/* ---- Writing ---- */

struct occasion {
    const char *cut_short;
    bool has_read_all, is_in_haste;
};

static void explain_gaps(const struct thread_records *thread) {
    for (const struct record *record = thread->first; record; record = record->next)
        if (record_is_shown(record)) reading_explain_gaps(report.plan, record->total);
}

/* The caller's thread comes first, so that its open regions do not count this work. */
static void take_snapshots(void) {
    bool counts_open = report.cut_short;
    report.thread_count = 0;
    if (own_thread) snapshot_take(own_thread, true, counts_open);
    for (struct thread_records *each = report.threads; each; each = each->next) {
        if (counting_owner(each) != own_thread)
            snapshot_take(counting_owner(each), false, counts_open);
        if (is_final) explain_gaps(each);
        report.thread_count++;
    }
}

static void release_snapshots(void) {
    struct thread_records *each = report.threads;
    for (size_t i = 0; i < report.thread_count; i++, each = each->next)
        snapshot_release(counting_owner(each));
}

static void print_report(void) {
    static const char title[] = "\n\nPAPI-HL Output:\n";
    if (message_may_use(STDOUT_FILENO) && write(STDOUT_FILENO, title, sizeof title - 1) > 0)
        report_write_to(&report, STDOUT_FILENO);
}

/* In a turn. */
static bool write_report(struct occasion occasion) {
    report.cut_short = occasion.cut_short;
    report.has_read_all = occasion.has_read_all;
    is_final = !report_is_checkpoint(&report);
    take_snapshots();
    report.tick = tick_length_since(origin);
    clock_gettime(CLOCK_REALTIME, &report.written);
    bool is_written = folder && run_folder_publish(folder, &report);
    if (is_final && is_written && choices.is_verbose)
        message_print(REGIONS_PREFIX ": the report is in ", folder, NULL);
    if (is_final && choices.prints_report) print_report();
    release_snapshots();
    return is_written;
}

static bool write_in_turn(struct occasion occasion) {
    struct turn turn;
    bool is_written = begin_turn(&turn, occasion.is_in_haste) && write_report(occasion);
    end_turn(&turn);
    return is_written;
}

/* ---- The occasions ---- */

/* Outside the turn, as a component that may block may wait for an interrupted thread. */
static void read_blocking_components(void) {
    papillon_mute_errors();
    for (struct thread_records *each = report.threads; each; each = each->next) {
        struct collector *collector = counting_borrow(counting_owner(each));
        if (collector) collector_refresh(collector);
        counting_give_back(counting_owner(each));
    }
    papillon_unmute_errors();
}

bool saving_checkpoint(void) {
    if (!is_final) read_blocking_components();
    return write_in_turn((struct occasion){CUT_SHORT_CHECKPOINT, .has_read_all = true});
}

int papillon_regions_write(void) {
    if (owner != getpid() || is_final) return PAPI_OK;
    int saved_errno = errno;
    bool is_written;
    if (any_signal_is_handled_here()) {
        is_written = write_in_turn((struct occasion){.cut_short = CUT_SHORT_CHECKPOINT});
    } else {
        struct region_thread *thread = counting_is_on(own_thread) ? own_thread : NULL;
        if (thread && thread->tree.current == thread->tree.root) thread = NULL;
        if (thread) counting_read(thread, EDGE_END, thread->now);
        if (thread) tree_hide(&thread->tree, thread->now, thread->now); /* for its extremes */
        is_written = saving_checkpoint();
        if (thread) counting_hide_work(thread);
    }
    errno = saved_errno;
    if (is_written || is_final) return PAPI_OK;
    return failure(PAPI_ESYS, "the regions' report cannot be written; standard error says why");
}

void saving_before_death(const char *signal_name) {
    if (owner != getpid()) return;
    is_dying = true;
    write_in_turn((struct occasion){signal_name, .is_in_haste = true});
}

void saving_resume(void) {
    if (owner == getpid()) is_dying = is_final = false;
}

static bool has_open_region(void) {
    for (struct thread_records *each = report.threads; each; each = each->next)
        if (counting_owner(each)->tree.current != counting_owner(each)->tree.root) return true;
    return false;
}

/* A destructor runs after the program's exit handlers, which may hold regions too, and in
 * libpapi.a its priority puts it after the program's destructors. A program that
 * exits from its own handler of a fatal signal, in the middle of its regions, was cut short too. */
__attribute__((destructor(101))) static void write_at_exit(void) {
    if (owner != getpid()) return;
    session_end();
    if (choices.prints_report) fflush_unlocked(stdout); /* as exit is about to */
    const char *cut_short = has_open_region() ? fatal_signal_handled_here() : NULL;
    write_in_turn((struct occasion){.cut_short = cut_short});
    while (is_dying) nap();
}

static void write_at_second_exit(__attribute__((unused)) int status,
                                 __attribute__((unused)) void *unused) {
    if (owner == getpid() && fatal_signal_handled_here()) write_at_exit();
}

/* `timeout` and some launchers send a signal twice, and two threads may then call exit. The second
 * passes over the destructors, which the first has taken, and would end the process in mid-write.
 * What is registered this early comes after them. */
__attribute__((constructor(101))) static void expect_second_exit(void) {
    on_exit(write_at_second_exit, NULL);
}
