/* The six timers. None needs the library to be initialised. */
#include "machine/frequency.h"

#include <papi.h>
#include <time.h>

static inline long long nanoseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static long long cycles(clockid_t clock) {
    long long megahertz = machine_max_hertz() / 1000000; /* first, as the first call takes time */
    long long time = nanoseconds(clock);
    return time / 1000 * megahertz + time % 1000 * megahertz / 1000;
}

long long PAPI_get_real_nsec(void) { return nanoseconds(CLOCK_MONOTONIC); }
long long PAPI_get_real_usec(void) { return nanoseconds(CLOCK_MONOTONIC) / 1000; }

long long PAPI_get_real_cyc(void) {
#ifdef __x86_64__
    return (long long)__builtin_ia32_rdtsc();
#else
    return cycles(CLOCK_MONOTONIC);
#endif
}

long long PAPI_get_virt_nsec(void) { return nanoseconds(CLOCK_THREAD_CPUTIME_ID); }
long long PAPI_get_virt_usec(void) { return nanoseconds(CLOCK_THREAD_CPUTIME_ID) / 1000; }
long long PAPI_get_virt_cyc(void) { return cycles(CLOCK_THREAD_CPUTIME_ID); }
