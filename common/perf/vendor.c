#include "common/perf/vendor.h"

#include "common/perf/files.h"

#include <linux/perf_event.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

enum vendor { UNASKED, INTEL, AMD, OTHER };

/* Asked late and once, since cpuid is slow in a virtual machine. */
static enum vendor vendor(void) {
    static enum vendor known;
    enum vendor found = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (found != UNASKED) return found;
#ifdef __x86_64__
    unsigned a, b, c, d;
    __cpuid(0, a, b, c, d);
    found = b == signature_INTEL_ebx ? INTEL : b == signature_AMD_ebx ? AMD : OTHER;
#else
    found = OTHER;
#endif
    __atomic_store_n(&known, found, __ATOMIC_RELAXED);
    return found;
}

static bool has_encoding(const perf_code_t *code, uint64_t mask, uint64_t bits) {
    return code->source == PERF_SOURCE_CORE && code->type != PERF_TYPE_HARDWARE &&
           code->type != PERF_TYPE_HW_CACHE && (code->config[0] & mask) == bits;
}

bool perf_is_topdown_metric(const perf_code_t *code) {
    return has_encoding(code, 0xff, 0) && (code->config[0] & 0xfc00) && vendor() == INTEL;
}

bool perf_needs_precise(const perf_code_t *code) {
    return has_encoding(code, 0xffff, 0x01cd) && vendor() == INTEL;
}

int perf_counters_taken(const perf_code_t *code) {
    /* Zen's floating-point operations come too fast for one counter. */
    if (has_encoding(code, 0xf000000ff, 0x03) && vendor() == AMD) return 2;
    return code->source == PERF_SOURCE_CORE && !perf_is_topdown_metric(code);
}

const char *perf_unpaired_note(const perf_code_t *code) {
    if (perf_counters_taken(code) < 2 || perf_kernel_is_at_least("5.6")) return NULL;
    return "Warning: this kernel is older than Linux 5.6. Unless its distributor added AMD's merge "
           "event, "
           "the count is too low wherever a cycle retires more than 15 operations.";
}

bool perf_is_overlapping_flop_term(const perf_code_t *code) {
    static const uint64_t encodings[] = {0x87c7, 0x98c7, 0xe0c7, 0x7bc7};
    for (size_t i = 0; i < sizeof encodings / sizeof *encodings; i++)
        if (has_encoding(code, 0xffff, encodings[i])) return vendor() == INTEL;
    return false;
}

static int general_counters(void) {
    static int known = -1;
    int count = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (count >= 0) return count;
    count = 0;
#ifdef __x86_64__
    unsigned a, b, c, d;
    if (vendor() == INTEL && __get_cpuid(0xa, &a, &b, &c, &d)) count = a >> 8 & 0xff;
    if (vendor() == AMD && __get_cpuid(0x80000001, &a, &b, &c, &d)) count = c >> 23 & 1 ? 6 : 4;
#endif
    __atomic_store_n(&known, count, __ATOMIC_RELAXED);
    return count;
}

bool perf_leaves_the_watchdog_room(int counters) {
    if (counters <= 2) return true;
    if (general_counters() == 0) return counters <= 4;
    /* Intel has a fixed counter for the watchdog's cycles. */
    return counters < general_counters() + (vendor() == INTEL);
}
