/* Work with a known count. */
#ifndef TESTS_SUPPORT_WORKLOAD_H
#define TESTS_SUPPORT_WORKLOAD_H

/* Causes exactly `pages` user-mode page faults, once its own code and stack are in memory. */
void touch_pages(long pages);

/* Keeps the calling thread busy for that much of its CPU time, nearly all in user mode. */
void spin_milliseconds(long milliseconds);

/* Has the kernel clear that many KiB, up to 1024, with hardly any work in user mode. */
void work_in_kernel(long kibibytes);

/* Retires exactly 2 * `rounds` instructions, plus a few for the call. `rounds` is at least 1. */
void run_instruction_loop(long rounds);

#endif
