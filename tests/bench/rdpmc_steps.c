/* Counts the instructions of each call on x86-64's rdpmc path, by single-stepping, with or without
 * a PMU. The CPU's PMU is a stand-in made of software events, mmap gives a constructed user page,
 * and rdpmc, which faults, is answered by a signal handler. */
#include "support/places.h"
#include "support/sandbox.h"

#include <papillon.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __x86_64__
#include <linux/perf_event.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <x86intrin.h>

#define DEVICES "/sys/bus/event_source/devices"

static volatile long steps, counters_read;
static int set;
static long long values[2];

__attribute__((visibility("default"))) void *mmap(void *at, size_t size, int protection, int flags,
                                                  int fd, off_t offset) {
    if (size != sizeof(struct perf_event_mmap_page))
        return (void *)syscall(SYS_mmap, at, size, protection, flags, fd, offset);
    struct perf_event_mmap_page *page = (void *)syscall(SYS_mmap, at, size, PROT_READ | PROT_WRITE,
                                                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *page = (struct perf_event_mmap_page){.cap_user_rdpmc = 1, .pmc_width = 48, .index = 1};
    return page;
}

static void on_signal(int number, siginfo_t *info, void *context) {
    (void)info;
    greg_t *next = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    steps++;
    if (number == SIGTRAP) return;
    if (memcmp((const void *)*next, "\x0f\x33", 2) != 0) abort();
    *next += 2;
    counters_read++;
}

static void must(int result) {
    if (result >= 0) return;
    fprintf(stderr, "not measured: %s\n", papillon_error_detail());
    exit(1);
}

/* As in overhead_papi.c, so that the figures include the same share of the caller. */
static void read_set(void) { must(PAPI_read(set, values)); }
static void read_reset(void) { read_set(), must(PAPI_reset(set)); }
static void accum(void) { must(PAPI_accum(set, values)); }
static void stop_start(void) { must(PAPI_stop(set, values)), must(PAPI_start(set)); }

__attribute__((noinline)) static long count_steps(void (*operation)(void), int wanted) {
    int calls = *(volatile int *)&wanted; /* keeps the loop a loop */
    enum { TRAP_FLAG = 0x100 };
    steps = counters_read = 0;
    __writeeflags(__readeflags() | TRAP_FLAG);
    for (int i = 0; i < calls; i++) operation();
    __writeeflags(__readeflags() & ~(unsigned long long)TRAP_FLAG);
    return steps;
}

static void report(const char *figure, int events, void (*volatile operation)(void)) {
    set = PAPI_NULL;
    must(PAPI_create_eventset(&set));
    must(PAPI_add_named_event(set, "cpu/config=9/"));
    if (events == 2) must(PAPI_add_named_event(set, "cpu/config=8/"));
    must(PAPI_start(set));
    count_steps(operation, 2);
    long once = count_steps(operation, 1), twice = count_steps(operation, 2);
    printf("%-28s %10ld%s\n", figure, twice - once,
           counters_read ? "" : " (rdpmc was not answered)");
    must(PAPI_stop(set, values));
}

int main(void) {
    enter_sandbox();
    cover_folder(DEVICES);
    write_file(DEVICES "/cpu/type", "%d\n", PERF_TYPE_SOFTWARE);
    write_file(DEVICES "/keep.yaml",
               "version: 1\ncomponents: [{name: perf_event, options: {keep_enabled: true}}]\n");
    setenv("PAPI_MANIFEST_PATH", DEVICES "/keep.yaml", 1);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    sigaction(SIGTRAP, &action, NULL);
    sigaction(SIGSEGV, &action, NULL);
    must(PAPI_library_init(PAPI_VER_CURRENT));
    puts("The rdpmc path of x86-64, with two events (instructions):");
    report("read_1", 1, read_set);
    report("read_all", 2, read_set);
    report("read_reset_all", 2, read_reset);
    report("accum_all", 2, accum);
    report("start_stop_all,keep_enabled", 2, stop_start);
    return 0;
}
#else
int main(void) { return puts("The rdpmc path is only measured on x86-64.") < 0; }
#endif
