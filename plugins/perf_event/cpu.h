/* All that differs between architectures in a read from user space. */
#ifndef PLUGINS_PERF_EVENT_CPU_H
#define PLUGINS_PERF_EVENT_CPU_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Tells threads apart. */
ALWAYS_INLINE void *thread_pointer(void) {
#if defined(__aarch64__) || (defined(__x86_64__) && (defined(__clang__) || __GNUC__ >= 11))
    return __builtin_thread_pointer();
#else
    return (void *)pthread_self();
#endif
}

/* read_counter() takes a user page's `index`, which is the counter's number plus 1. sign_extend()
 * widens its result, which leaves some of 64 bits unused, if can_extend() says so. read_clock() is
 * the clock that the page's time fields convert. */

#if defined(__x86_64__)

ALWAYS_INLINE uint64_t read_counter(uint32_t index) {
    uint64_t low, high;
    __asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(index - 1));
    return high << 32 | low;
}

ALWAYS_INLINE bool can_extend(unsigned bits) { return bits >= 1 && bits <= 64; }

/* Volatile, since fetching the shift each time costs less than saving a register for it. */
ALWAYS_INLINE int64_t sign_extend(uint64_t value, const volatile unsigned *unused_bits) {
    unsigned shift = *unused_bits;
    return (int64_t)(value << shift) >> shift;
}

ALWAYS_INLINE uint64_t read_clock(void) { return __builtin_ia32_rdtsc(); }

#elif defined(__aarch64__)

/* Each counter is a register of its own, so this jumps into a table of reads. After the 31 general
 * counters come the cycle counter and Armv9.4's instruction counter. */
#ifdef __ARM_FEATURE_BTI_DEFAULT
#define ENTRY(name) "bti j; mrs %0, " name "; b 2f; nop\n"
#define ENTRY_BITS "4"
#else
#define ENTRY(name) "mrs %0, " name "; b 2f\n"
#define ENTRY_BITS "3"
#endif

ALWAYS_INLINE uint64_t read_counter(uint32_t index) {
    uint64_t value;
    // clang-format off
    __asm__ volatile("adr %0, 1f - (1 << " ENTRY_BITS ")\n"
                     "add %0, %0, %w1, uxtw #" ENTRY_BITS "\n"
                     "br %0\n"
                     "1:\n"
                     ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,"
                     "26,27,28,29,30\n"
                     ENTRY("pmevcntr\\n\\()_el0")
                     ".endr\n"
                     ENTRY("pmccntr_el0")
                     ENTRY("s3_3_c9_c4_0")
                     "2:"
                     : "=&r"(value)
                     : "r"(index));
    // clang-format on
    return value;
}

/* The kernel gives 32 bits unless an event asks for `long`. */
ALWAYS_INLINE bool can_extend(unsigned bits) { return bits == 32; }

ALWAYS_INLINE int64_t sign_extend(uint64_t value, const unsigned *unused_bits) {
    (void)unused_bits;
    return (int32_t)value;
}

ALWAYS_INLINE uint64_t read_clock(void) {
    uint64_t ticks;
    __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

#else /* No page is ever mapped. */

ALWAYS_INLINE uint64_t read_counter(uint32_t index) { return index; }
ALWAYS_INLINE uint64_t read_clock(void) { return 0; }
#define can_extend(bits) false
#define sign_extend(value, unused_bits) ((int64_t)((value) << *(unused_bits)))

#endif

#endif
