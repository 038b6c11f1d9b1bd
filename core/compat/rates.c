/* PAPI_ipc and its kin. A thread measures one rate at a time: asking for another starts afresh. */
#include "compat/own_set.h"

#include "base/error.h"
#include "common/thread_local.h"

#include <stddef.h>

enum kind { PER_SECOND, PER_CYCLE, PER_CYCLE_WITH_REFERENCE };

static THREAD_LOCAL struct {
    struct own_set set;
    enum kind kind;
    int code;
    long long real_nsec, cpu_nsec;
} current;

/* What happened since the last call: all zeros for the first. */
struct interval {
    long long events, cycles, reference_cycles;
    long long real_nsec, cpu_nsec;
};

static int restart(enum kind kind, int code) {
    if (own_set_is_running(&current.set)) own_set_stop(&current.set, NULL);
    int codes[3] = {code}, count = 1;
    if (kind != PER_SECOND && code != PAPI_TOT_CYC) codes[count++] = PAPI_TOT_CYC;
    int required = count;
    if (kind == PER_CYCLE_WITH_REFERENCE && code != PAPI_REF_CYC) codes[count++] = PAPI_REF_CYC;
    current.kind = kind;
    current.code = code;
    return own_set_start(&current.set, codes, count, required);
}

static int measure(enum kind kind, int code, struct interval *interval) {
    bool continues =
        own_set_is_running(&current.set) && current.kind == kind && current.code == code;
    int result = continues ? PAPI_OK : restart(kind, code);
    if (result != PAPI_OK) return result;

    /* The first call reads too, so that the first interval has none of the set-up in it. */
    long long real_nsec = PAPI_get_real_nsec(), cpu_nsec = PAPI_get_virt_nsec(), counts[3] = {0};
    result = PAPI_accum(current.set.handle, counts);
    if (result != PAPI_OK) return result;

    int cycles_at = code == PAPI_TOT_CYC ? 0 : 1;
    *interval = (struct interval){0};
    if (continues)
        *interval = (struct interval){counts[0], counts[cycles_at],
                                      counts[code == PAPI_REF_CYC ? 0 : cycles_at + 1],
                                      real_nsec - current.real_nsec, cpu_nsec - current.cpu_nsec};
    current.real_nsec = real_nsec;
    current.cpu_nsec = cpu_nsec;
    return PAPI_OK;
}

static float ratio(double part, long long whole) {
    return whole > 0 ? (float)(part / (double)whole) : 0;
}

static int rate_of(enum kind kind, int code, float *real_seconds, float *cpu_seconds,
                   long long *events, float *rate, struct interval *interval) {
    if (!real_seconds || !cpu_seconds || !events || !rate)
        return failure(PAPI_EINVAL, "no argument of a rate call may be a null pointer");
    int result = measure(kind, code, interval);
    if (result != PAPI_OK) return result;
    *real_seconds = ratio((double)interval->real_nsec, 1000000000);
    *cpu_seconds = ratio((double)interval->cpu_nsec, 1000000000);
    *events = interval->events;
    *rate = kind == PER_SECOND ? ratio(1e3 * (double)*events, interval->cpu_nsec)
                               : ratio((double)*events, interval->cycles);
    return PAPI_OK;
}

int PAPI_flips_rate(int code, float *real_seconds, float *cpu_seconds, long long *instructions,
                    float *mflips) {
    if (code != PAPI_FP_INS && code != PAPI_VEC_SP && code != PAPI_VEC_DP)
        return failure(PAPI_ENOEVNT, "the event must be PAPI_FP_INS, PAPI_VEC_SP or PAPI_VEC_DP");
    struct interval interval;
    return rate_of(PER_SECOND, code, real_seconds, cpu_seconds, instructions, mflips, &interval);
}

int PAPI_flops_rate(int code, float *real_seconds, float *cpu_seconds, long long *operations,
                    float *mflops) {
    if (code != PAPI_FP_OPS && code != PAPI_SP_OPS && code != PAPI_DP_OPS)
        return failure(PAPI_ENOEVNT, "the event must be PAPI_FP_OPS, PAPI_SP_OPS or PAPI_DP_OPS");
    struct interval interval;
    return rate_of(PER_SECOND, code, real_seconds, cpu_seconds, operations, mflops, &interval);
}

int PAPI_ipc(float *real_seconds, float *cpu_seconds, long long *instructions, float *ipc) {
    struct interval interval;
    return rate_of(PER_CYCLE, PAPI_TOT_INS, real_seconds, cpu_seconds, instructions, ipc,
                   &interval);
}

int PAPI_epc(int code, float *real_seconds, float *cpu_seconds, long long *reference_cycles,
             long long *core_cycles, long long *events, float *epc) {
    if (!reference_cycles) return fail_null("reference_cycles");
    if (!core_cycles) return fail_null("core_cycles");
    struct interval interval;
    int result = rate_of(PER_CYCLE_WITH_REFERENCE, code ? code : PAPI_TOT_INS, real_seconds,
                         cpu_seconds, events, epc, &interval);
    if (result != PAPI_OK) return result;
    *reference_cycles = interval.reference_cycles;
    *core_cycles = interval.cycles;
    return PAPI_OK;
}

int PAPI_rate_stop(void) {
    if (!own_set_is_running(&current.set))
        return failure(PAPI_ENOEVNT, "this thread has started no rate call");
    return own_set_stop(&current.set, NULL);
}
