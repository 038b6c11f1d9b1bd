#include "support/workload.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* ThreadSanitizer holds a signal back until the next call that it intercepts. */
static void let_signals_in(void) {
#ifdef __SANITIZE_THREAD__
    static size_t (*volatile intercepted)(const char *) = strlen;
    intercepted("");
#endif
}

/* A sanitizer's shadow memory would add faults of its own, so it sees none of this. */
__attribute__((no_sanitize("address", "thread"))) void touch_pages(long pages) {
    if (pages == 0) return;
    size_t page = (size_t)getpagesize(), size = (size_t)pages * page;
    char *memory = (char *)syscall(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L);
    if (memory == MAP_FAILED) abort();
    syscall(SYS_madvise, memory, size, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < size; at += page) {
        ((volatile char *)memory)[at] = 1;
        let_signals_in();
    }
    syscall(SYS_munmap, memory, size);
}

static long cpu_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

void spin_milliseconds(long milliseconds) {
    long end = cpu_microseconds() + 1000 * milliseconds;
    while (cpu_microseconds() < end) run_instruction_loop(50000);
}

void run_instruction_loop(long rounds) {
#if defined(__x86_64__)
    __asm__ volatile("1: dec %0; jnz 1b" : "+r"(rounds) : : "cc");
#elif defined(__aarch64__)
    __asm__ volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(rounds) : : "cc");
#else
#error "add this architecture's two-instruction loop"
#endif
}

void work_in_kernel(long kibibytes) {
    static char buffer[1 << 20];
    static int zeros;
    if (!zeros) zeros = open("/dev/zero", O_RDONLY | O_CLOEXEC);
    if (read(zeros, buffer, (size_t)kibibytes << 10) != kibibytes << 10) abort();
}
