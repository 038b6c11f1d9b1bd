/* An event as the kernel knows it. */
#ifndef COMMON_PERF_CODE_H
#define COMMON_PERF_CODE_H

#include <papi_plugin.h>
#include <stdbool.h>

typedef enum {
    PERF_SOURCE_CORE,       /* takes one of the CPU's counters */
    PERF_SOURCE_SOFTWARE,   /* counted by the kernel, in the modes that the domain chooses */
    PERF_SOURCE_KERNEL,     /* likewise, but happens only in kernel mode */
    PERF_SOURCE_BREAKPOINT, /* takes a debug register */
    PERF_SOURCE_DEVICE      /* any other PMU, such as msr or an uncore: it knows no modes */
} perf_source_t;

typedef struct {
    perf_source_t source;
    uint32_t type;
    uint64_t config[4]; /* config, config1, config2 and config3 */
    uint32_t breakpoint_type;
    /* From modifiers. */
    int domain;     /* PAPI_DOM_* bits that replace the set's, or 0 */
    int domain_off; /* bits to take from the set's */
    int cpu;        /* the one CPU to count on, or -1 */
    unsigned char precise;
    uint64_t period; /* makes a precise event a sampling one where it has no overflow threshold */
    bool exclusive, exclude_guest, exclude_host, exclude_idle;
    bool pinned;       /* it keeps its counter in a multiplexed set */
    bool most_precise; /* `precise` stands for the most that the CPU has, which may be 0 */
    bool case_matters; /* perf has both h and H, and both p and P */
    /* A generic or rNNNN event, which each kind of core of a hybrid CPU can count. */
    bool any_core;
    /* The name lacks a mask: it can be looked up, to list its masks, but not opened. */
    bool needs_mask;
    /* From the files beside a named sysfs event. */
    bool is_named, snapshot, per_package;
    double scale; /* 0 means 1 */
    char unit[32];
} perf_code_t;

#define PERF_CODE_INIT ((perf_code_t){.cpu = -1})

/* An event that counts nothing, and takes no counter. */
extern const perf_code_t perf_dummy_code;

/* Returns the code as one kind of core of a hybrid CPU knows it, or as it is if `kind` is NULL. */
struct perf_pmu;
perf_code_t perf_code_on_kind(const perf_code_t *code, const struct perf_pmu *kind);

/* Emits `event` with the code's scale, unit and kind, and an id that leads to a copy of the code.
 * Only for list and describe, which run one at a time. */
int perf_code_emit(const perf_code_t *code, papi_event_t event, papi_emit_fn *emit, void *sink);

static inline const perf_code_t *perf_code_of(const papi_event_t *event) {
    return (const perf_code_t *)(uintptr_t)event->id;
}

/* Frees those copies, in fini. */
void perf_codes_free(void);

#endif
