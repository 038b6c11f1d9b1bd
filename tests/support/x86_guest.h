/* For tests/x86: what the emulated CPU counts. Each test program starts with the defaults. */
#ifndef TESTS_SUPPORT_X86_GUEST_H
#define TESTS_SUPPORT_X86_GUEST_H

#include <stdbool.h>
#include <stdint.h>

/* Whether the model's name matches a pattern of the shell, such as "zen*". */
bool guest_model_is(const char *pattern);

/* The encoding, as in perf's rNNNN, counts `rate` for each instruction on that CPU. */
enum { EVERY_CPU = -1 };
void guest_set_rate(int cpu, uint64_t encoding, double rate);
/* Each encoding without a rate counts its own number, modulo 999983, in a million instructions. */
void guest_echo_encodings(void);
/* Percentages of retiring, bad speculation, front end and back end, then of heavy operations,
 * branch mispredicts, fetch latency and memory. */
void guest_set_topdown(const uint8_t shares[8]);
void guest_reset_rates(void);

/* Gives up root for good, so it belongs in a child. Returns whether it did. */
bool become_ordinary_user(void);

#endif
