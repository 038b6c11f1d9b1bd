#include "support/x86_guest.h"

#include <fnmatch.h>
#include <grp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The CPUID leaves that tests/x86/emulator/pmu.c obeys. */
enum { SET_SHARES = 0x504d5501, SET_RATE, SET_ECHO, RESET };

static void tell(uint32_t leaf, uint64_t operand, uint32_t millionths) {
#ifdef __x86_64__
    uint32_t low = (uint32_t)operand, high = (uint32_t)(operand >> 32);
    __asm__ volatile("cpuid" : "+a"(leaf), "+b"(low), "+c"(high), "+d"(millionths) : : "memory");
#else
    (void)leaf, (void)operand, (void)millionths;
    abort();
#endif
}

bool guest_model_is(const char *pattern) {
    const char *model = getenv("GUEST_CPU");
    return model && fnmatch(pattern, model, 0) == 0;
}

void guest_set_rate(int cpu, uint64_t encoding, double rate) {
    uint64_t billionths = (uint64_t)(rate * 1e9);
    tell(SET_RATE, encoding | (uint64_t)(cpu + 1) << 56, (uint32_t)((billionths + 500) / 1000));
}

void guest_echo_encodings(void) { tell(SET_ECHO, 0, 0); }

void guest_set_topdown(const uint8_t shares[8]) {
    uint64_t operand;
    memcpy(&operand, shares, sizeof operand);
    tell(SET_SHARES, operand, 0);
}

void guest_reset_rates(void) { tell(RESET, 0, 0); }

/* A process that has changed its user may count its own threads only once it is dumpable again. */
bool become_ordinary_user(void) {
    enum { NOBODY = 65534 };
    return geteuid() != 0 || (setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 &&
                              setuid(NOBODY) == 0 && prctl(PR_SET_DUMPABLE, 1, 0, 0, 0) == 0);
}
