/* The CPU's constant-rate counter: one instruction to read, and converted to time only later. */
#ifndef MEASURE_TICKS_H
#define MEASURE_TICKS_H

#include <papi.h>
#include <time.h>

static inline long long ticks_now(void) {
#if defined(__x86_64__)
    return (long long)__builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    long long ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return PAPI_get_real_nsec();
#endif
}

/* Waits a millisecond for another thread. Safe in a signal handler. */
static inline void nap(void) { nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL); }

/* One moment on three clocks. */
struct moment {
    long long ticks, nanoseconds, cycles;
};

/* What one tick is worth. */
struct tick_length {
    double nanoseconds, cycles;
};

struct moment moment_now(void);
struct tick_length tick_length_since(struct moment origin);

#endif
