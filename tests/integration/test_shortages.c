/* A program's whole life, with each allocation and then each system call failing in turn. */
#include "support/check.h"
#include "support/child.h"
#include "support/faults.h"
#include "support/places.h"
#include "support/workload.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <perfmon/pfmlib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NOTHING_LEFT_TO_FAIL = 42, NO_SECCOMP = 43 };

/* Counts down to the one call that fails. */
static atomic_long allocations_until_failure, system_calls_until_failure;
static atomic_bool armed;
static atomic_long live_allocations;

static bool fails_now(atomic_long *countdown) {
    return armed && *countdown > 0 && --*countdown == 0;
}

/* ---- Allocation. A sanitizer has an allocator of its own. ---- */

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#pragma GCC visibility push(default)
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void __libc_free(void *);

static bool allocation_fails(void) {
    return fails_now(&allocations_until_failure) && (errno = ENOMEM);
}

static void *counted(void *block) {
    live_allocations += block != NULL;
    return block;
}

void *malloc(size_t size) { return allocation_fails() ? NULL : counted(__libc_malloc(size)); }

void *calloc(size_t count, size_t size) {
    return allocation_fails() ? NULL : counted(__libc_calloc(count, size));
}

void *realloc(void *block, size_t size) {
    return !block ? malloc(size) : allocation_fails() ? NULL : __libc_realloc(block, size);
}

void free(void *block) {
    live_allocations -= block != NULL;
    __libc_free(block);
}
#pragma GCC visibility pop
#endif

/* ---- System calls: a second thread answers each of the first one's ---- */

#ifdef SECCOMP_USER_NOTIF_FLAG_CONTINUE
static atomic_int listener = -1;

static bool can_fail(int number) {
    const int never[] = {SYS_close,  SYS_munmap, SYS_brk,          SYS_futex,       SYS_gettid,
                         SYS_getpid, SYS_getuid, SYS_rt_sigreturn, SYS_timer_delete};
    for (size_t i = 0; i < COUNT(never); i++)
        if (number == never[i]) return false;
    return true;
}

static void *answer_system_calls(void *unused) {
    while (listener < 0) sched_yield();
    for (;;) {
        struct seccomp_notif call = {0};
        if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) continue;
        struct seccomp_notif_resp answer = {call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
        bool opens = call.data.nr == SYS_openat || call.data.nr == SYS_perf_event_open;
        if (can_fail(call.data.nr) && fails_now(&system_calls_until_failure))
            answer = (struct seccomp_notif_resp){call.id, .error = opens ? -EMFILE : -ENOMEM};
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
    }
    return unused;
}

static void intercept_system_calls(void) {
    struct sock_filter notify = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
    pthread_t thread;
    pthread_create(&thread, NULL, answer_system_calls, NULL);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    listener = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
                            &(struct sock_fprog){1, &notify});
    if (listener < 0) _exit(NO_SECCOMP);
}
#else
static void intercept_system_calls(void) { _exit(NO_SECCOMP); }
#endif

/* ---- The program ---- */

static int set;
static long long counts[4];

static void on_overflow(int handle, void *address, long long vector, void *context) {
    (void)handle, (void)address, (void)vector, (void)context;
}

static int overflow(const char *name, int flags) {
    int code, result = PAPI_event_name_to_code(name, &code);
    return result == PAPI_OK ? PAPI_overflow(set, code, INT_MAX, flags, on_overflow) : result;
}

static int count_thirty(void) {
    int result = PAPI_start(set);
    if (result != PAPI_OK) return result;
    bool was_armed = atomic_exchange(&armed, false);
    touch_pages(30);
    armed = was_armed;
    result = PAPI_stop(set, counts);
    child_needs(result != PAPI_OK ||
                (counts[0] >= 30 && counts[0] < 50 + 5 * STRAY_FAULTS && counts[1] >= 30));
    return result;
}

enum { STEPS = 12 };

static int take_step(int step) {
    switch (step) {
    case 0: return PAPI_library_init(PAPI_VER_CURRENT);
    case 1: return PAPI_create_eventset(&set);
    case 2: return PAPI_add_named_event(set, "perf::PAGE-FAULTS");
    case 3: return PAPI_add_named_event(set, "ALL_FAULTS");
    case 4: return PAPI_add_named_event(set, "task-clock");
    case 5: return PAPI_set_multiplex(set);
    case 6: return count_thirty();
    case 7: return overflow("perf::PAGE-FAULTS", 0);
    case 8: return overflow("ALL_FAULTS", PAPI_OVERFLOW_FORCE_SW);
    case 9: return PAPI_remove_named_event(set, "task-clock");
    case 10: return count_thirty();
    default: return PAPI_cleanup_eventset(set);
    }
}

static int shape_of_set(void) {
    int state = 0;
    return PAPI_state(set, &state) == PAPI_OK ? PAPI_num_events(set) << 16 | state : -1;
}

static void live(void) {
    set = PAPI_NULL;
    for (int step = 0; step < STEPS; step++) {
        int shape = shape_of_set(), result = take_step(step);
        if (result >= 0) continue;
        child_needs(armed && *papillon_error_detail());
        armed = false;
        child_needs(shape_of_set() == shape);
        child_needs(take_step(step) >= 0);
    }
    PAPI_shutdown();
}

static bool has_lived_before;

static void live_through_a_failure(void) {
    if (system_calls_until_failure) intercept_system_calls();
    int descriptors = count_open_descriptors();
    long allocations = live_allocations;
    armed = true;
    live();
    armed = false;
    child_needs(count_open_descriptors() == descriptors);
    /* The first life loads plugins, which stay. */
    child_needs(!has_lived_before || live_allocations <= allocations);
    if (allocations_until_failure || system_calls_until_failure) _exit(NOTHING_LEFT_TO_FAIL);
}

static void fail_each(atomic_long *countdown) {
    if (STRAY_FAULTS) skip();
    int status = 0, failed = 0;
    long position = 0;
    while (status != NOTHING_LEFT_TO_FAIL && status != NO_SECCOMP && failed < 10) {
        *countdown = ++position;
        status = child_wait(child_start(live_through_a_failure));
        bool is_bad = status != 0 && status != NOTHING_LEFT_TO_FAIL && status != NO_SECCOMP;
        if (is_bad) fprintf(stderr, "call %ld failing gave the status %d\n", position, status);
        failed += is_bad;
    }
    *countdown = 0;
    assert_int_equal(failed, 0);
    if (status == NO_SECCOMP) skip();
    assert_true(position > 30);
}

TEST(each_allocation_fails_in_turn) { fail_each(&allocations_until_failure); }

TEST(each_system_call_fails_in_turn) {
    pfm_initialize(); /* libpfm4 4.13 crashes in here if it cannot read /proc/mounts once open */
    fail_each(&system_calls_until_failure);
}

static unsigned spare_descriptors;

static void live_with_few_descriptors(void) {
    int lowest_free = open("/dev/null", O_RDONLY), result = PAPI_OK, step = 0;
    close(lowest_free);
    allow_descriptors((unsigned)lowest_free + spare_descriptors);
    set = PAPI_NULL;
    while (step < STEPS && (result = take_step(step)) >= 0) step++;
    child_needs(result < 0 && (strstr(papillon_error_detail(), "open files") ||
                               strstr(papillon_error_detail(), "ulimit -n")));
    allow_descriptors(1000);
    for (; step < STEPS; step++) child_needs(take_step(step) >= 0);
}

TEST(descriptors_run_out_at_init_and_at_each_event) {
    for (spare_descriptors = 0; spare_descriptors < 4; spare_descriptors++)
        assert_true(succeeds_in_child(live_with_few_descriptors));
}

TEST(no_failure_leaks_memory) {
    live();
    PAPI_library_init(0); /* the first detail with a number in it takes a buffer for good */
    has_lived_before = true;
    fail_each(&allocations_until_failure);
    fail_each(&system_calls_until_failure);
}

int main(void) {
    write_file("events.csv", "EVENT,ALL_FAULTS,DERIVED_ADD,minor-faults,major-faults\n");
    setenv("PAPI_USER_EVENTS_FILE", "events.csv", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_fails_in_turn),
        cmocka_unit_test(each_system_call_fails_in_turn),
        cmocka_unit_test(descriptors_run_out_at_init_and_at_each_event),
        cmocka_unit_test(no_failure_leaks_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
