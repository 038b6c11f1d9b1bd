/* Loops whose every round does a known amount of work. */
#ifndef TOOLS_PAPI_DOCTOR_VALIDATION_KERNELS_H
#define TOOLS_PAPI_DOCTOR_VALIDATION_KERNELS_H

struct kernel {
    const char *name;
    void (*run)(long rounds);
    /* Optional. Gets ready to run, or returns why this machine cannot. */
    const char *(*prepare)(void);
    /* Optional. What depends on the machine: the FLOPs or the bytes of one round, once prepared. */
    int (*amount)(void);
};

/* In instructions.c. Beside the work that is named, a round has a decrement and a taken branch. */
extern const struct kernel empty_loop;
extern const struct kernel dependent_chain;  /* 16 one-cycle instructions, each needing the last */
extern const struct kernel fixed_branches;   /* 2 unconditional, 2 taken and 1 not taken */
extern const struct kernel random_branch;    /* 1, taken half of the time */
extern const struct kernel loads_and_stores; /* 4 and 2, all in the level 1 cache */

/* In arithmetic.c: 4 instructions of one kind. Each list ends in NULL. */
extern const struct kernel scalar_add, vector_multiply, vector_fma;
extern const struct kernel *const single_precision[], *const double_precision[];

/* In memory.c: each round touches one cache line, of a buffer that no cache can hold. */
extern const struct kernel random_reads, sequential_reads, sequential_writes;

/* Repeats the assembly text `body` while %0 counts down to 0. */
#if defined(__x86_64__)
#define LOOP(body) ".p2align 6\n9:\n" body "\ndec %0\njnz 9b"
#elif defined(__aarch64__)
#define LOOP(body) ".p2align 6\n9:\n" body "\nsubs %0, %0, #1\nb.ne 9b"
#else
#error "add this architecture's kernels"
#endif

#endif
