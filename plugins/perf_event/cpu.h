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

/* read_counter() takes a user page's `index`, which is the counter's number plus 1, and gives a
 * counter of USUAL_WIDTH bits with its sign. read_bits() gives the register as it is. read_clock()
 * is the clock that the page's time fields convert.
 *
 * A counter that one kind of core has may trap on another. So read_counter_in_place() reads only if
 * `*lock` is still `*sequence`, inside a restartable sequence whose descriptor it stores in
 * `*rseq_cs`. If the kernel breaks that off, it lowers `*sequence`, which then matches no lock. */

/* The layout of struct rseq_cs, for a section from label 5 to label 6 that is left at label 7. */
#define RSEQ_DESCRIPTOR                                                                            \
    ".pushsection .data.rel.ro, \"aw\"\n"                                                          \
    ".balign 32\n"                                                                                 \
    "4: .long 0, 0\n"                                                                              \
    ".quad 5f, 6f - 5f, 7f\n"                                                                      \
    ".popsection\n"

#if defined(__x86_64__)

enum { USUAL_WIDTH = 48 };

ALWAYS_INLINE uint64_t join_with_sign(uint64_t high, uint64_t low) {
    return (uint64_t)(int16_t)high << 32 | low;
}

#define RDPMC(index, high, low) __asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"((index)-1))

ALWAYS_INLINE uint64_t read_counter(uint32_t index) {
    uint64_t low, high;
    RDPMC(index, high, low);
    return join_with_sign(high, low);
}

ALWAYS_INLINE uint64_t read_bits(uint32_t index) {
    uint64_t low, high;
    RDPMC(index, high, low);
    return high << 32 | low;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes through them
ALWAYS_INLINE uint64_t read_counter_in_place(uint32_t index, uint32_t *sequence, uint64_t *rseq_cs,
                                             const volatile uint32_t *lock) {
    uint64_t low, high;
    __asm__ volatile(RSEQ_DESCRIPTOR "lea 4b(%%rip), %[low]\n"
                                     "mov %[low], %[rseq_cs]\n"
                                     "5: cmp %[sequence], %[lock]\n"
                                     "jne 6f\n"
                                     "rdpmc\n"
                                     "6: .subsection 1\n"
                                     ".byte 0x0f, 0xb9, 0x3d\n"
                                     ".long 0x53053053\n" /* glibc's RSEQ_SIG */
                                     "7: dec %[sequence]\n"
                                     "jmp 6b\n"
                                     ".previous"
                     : [low] "=&a"(low),
                       "=&d"(high), [sequence] "+r"(*sequence), [rseq_cs] "=m"(*rseq_cs)
                     : "c"(index - 1), [lock] "m"(*lock)
                     : "cc");
    return join_with_sign(high, low);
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

// clang-format off
#define READ_FROM_TABLE                                                                            \
    "adr %0, 1f - (1 << " ENTRY_BITS ")\n"                                                         \
    "add %0, %0, %w[index], uxtw #" ENTRY_BITS "\n"                                                \
    "br %0\n"                                                                                      \
    "1:\n"                                                                                         \
    ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30\n"  \
    ENTRY("pmevcntr\\n\\()_el0")                                                                   \
    ".endr\n"                                                                                      \
    ENTRY("pmccntr_el0")                                                                           \
    ENTRY("s3_3_c9_c4_0")                                                                          \
    "2:\n"
// clang-format on

/* The kernel gives 32 bits unless an event asks for `long`. */
enum { USUAL_WIDTH = 32 };

ALWAYS_INLINE uint64_t read_bits(uint32_t index) {
    uint64_t value;
    __asm__ volatile(READ_FROM_TABLE : "=&r"(value) : [index] "r"(index));
    return value;
}

ALWAYS_INLINE uint64_t read_counter(uint32_t index) { return (uint64_t)(int32_t)read_bits(index); }

// NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes through them
ALWAYS_INLINE uint64_t read_counter_in_place(uint32_t index, uint32_t *sequence, uint64_t *rseq_cs,
                                             const volatile uint32_t *lock) {
    uint64_t value;
    __asm__ volatile(RSEQ_DESCRIPTOR "adrp %0, 4b\n"
                                     "add %0, %0, :lo12:4b\n"
                                     "str %0, %[rseq_cs]\n"
                                     "5: ldr %w0, %[lock]\n"
                                     "cmp %w0, %w[sequence]\n"
                                     "b.ne 6f\n" READ_FROM_TABLE "6: .subsection 1\n"
                                     ".inst 0xd428bc00\n" /* glibc's RSEQ_SIG */
                                     "7: sub %w[sequence], %w[sequence], #1\n"
                                     "b 6b\n"
                                     ".previous"
                     : "=&r"(value), [sequence] "+r"(*sequence), [rseq_cs] "=m"(*rseq_cs)
                     : [index] "r"(index), [lock] "m"(*lock)
                     : "cc");
    return (uint64_t)(int32_t)value;
}

ALWAYS_INLINE uint64_t read_clock(void) {
    uint64_t ticks;
    __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

#else

enum { USUAL_WIDTH = 0 }; /* no page is ever mapped */

ALWAYS_INLINE uint64_t read_counter(uint32_t index) { return index; }
ALWAYS_INLINE uint64_t read_clock(void) { return 0; }
#define read_bits(index) read_counter(index)
#define read_counter_in_place(index, sequence, rseq_cs, lock) read_counter(index)

#endif

#endif
