#include "papi_doctor/validation/kernels.h"

#include <stdint.h>

/* %1 is a scratch number, and %2 points to `words`. The padding keeps each branch's target
 * from being the next instruction. */
#if defined(__x86_64__)
#define ROTATE "ror $3, %1"
#define BRANCHES                                                                                   \
    "test %0, %0\njz 1f\njmp 1f\nnop\n1: jnz 2f\nnop\n2: jmp 3f\nnop\n3: jnz 4f\nnop\n4:"
#define RANDOM_BRANCH "imul (%2), %1\ninc %1\ntest %1, %1\njs 1f\nnop\n1:"
#define LOAD(offset) "mov " #offset "(%2), %1\n"
#define STORE(offset) "mov %0, " #offset "(%2)\n"
#define CLOBBERS "cc", "memory"
#else
#define ROTATE "ror %1, %1, #3"
#define BRANCHES "cbz %0, 1f\nb 1f\nnop\n1: cbnz %0, 2f\nnop\n2: b 3f\nnop\n3: cbnz %0, 4f\nnop\n4:"
#define RANDOM_BRANCH "ldr x9, [%2]\nmul %1, %1, x9\nadd %1, %1, #1\ntbz %1, #63, 1f\nnop\n1:"
#define LOAD(offset) "ldr %1, [%2, #" #offset "]\n"
#define STORE(offset) "str %0, [%2, #" #offset "]\n"
#define CLOBBERS "cc", "memory", "x9"
#endif

/* The scratch number carries over, so that no run repeats the last one's random branches. */
static uint64_t scratch = 1;
static uint64_t words[16] = {6364136223846793005U}; /* the multiplier of a random sequence */

#define KERNEL(symbol, label, body)                                                                \
    static void run_##symbol(long rounds) {                                                        \
        __asm__ volatile(LOOP(body) : "+&r"(rounds), "+&r"(scratch) : "r"(words) : CLOBBERS);      \
    }                                                                                              \
    const struct kernel symbol = {.name = (label), .run = run_##symbol}

static void run_instruction_loop(long rounds) {
#ifdef __x86_64__
    __asm__ volatile("1: dec %0; jnz 1b" : "+r"(rounds) : : "cc");
#else
    __asm__ volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(rounds) : : "cc");
#endif
}

const struct kernel empty_loop = {.name = "empty loop", .run = run_instruction_loop};
KERNEL(dependent_chain, "dependent chain", ".rept 16\n" ROTATE "\n.endr");
KERNEL(fixed_branches, "fixed branches", BRANCHES);
KERNEL(random_branch, "random branch", RANDOM_BRANCH);
/* No two are neighbours, which some cores would fuse. */
KERNEL(loads_and_stores, "loads and stores",
       LOAD(0) LOAD(16) LOAD(32) LOAD(48) STORE(72) STORE(88));
