/* libpfm4, which is not thread-safe: call these only from init, list, describe and diagnose. */
#ifndef COMMON_PERF_PFM_H
#define COMMON_PERF_PFM_H

#include "common/perf/code.h"

/* Bits that choose among libpfm4's PMUs. */
enum {
    PERF_PFM_CORE = 1,   /* the CPU's own */
    PERF_PFM_KERNEL = 2, /* `perf` and `perf_raw` */
    PERF_PFM_UNCORE = 4
};

typedef struct {
    const char *name;      /* lasts as long as the process */
    int kind;              /* PERF_PFM_* */
    int counters;          /* general and fixed */
    bool is_architectural; /* the few events that a vendor's CPUs share, such as ix86arch */
} perf_pfm_pmu_t;

/* Fills in up to `size` of the PMUs that libpfm4 finds present, and returns how many. */
size_t perf_pfm_pmus(int kinds, perf_pfm_pmu_t *pmus, size_t size);

/* Whether LIBPFM_FORCE_PMU has chosen the table, whatever this machine's CPU is. */
bool perf_pfm_is_forced(void);

/* For support_version. No call gives the release: pfm_get_version says 4.0 in all of them. */
#define PERF_PFM_VERSION "libpfm4"

/* Encodes a name with its masks and modifiers. Returns PAPI_ENOEVNT, in silence unless the event
 * belongs to a PMU of those kinds and the rest of the name is at fault. The description is empty
 * only after a silent failure. */
enum { PERF_DESCRIPTION_SIZE = 1024 };
int perf_pfm_encode(int kinds, const char *name, perf_code_t *code,
                    char description[PERF_DESCRIPTION_SIZE]);

/* Gives just the description of a core event, and only if libpfm4 has been started for another
 * reason: that takes longer than the rest of a look-up. */
bool perf_pfm_describe(const char *name, char description[PERF_DESCRIPTION_SIZE]);

/* Gives the kernel's type for the PMU of a name, if that is a table of this CPU's own model. */
bool perf_pfm_core_type(const char *name, uint32_t *type);

/* Emits names and descriptions: of the events of those PMUs, or of the masks and modifiers of
 * `parent` if that is not NULL. A parent that libpfm4 does not know has none. */
int perf_pfm_list(int kinds, const char *parent, papi_emit_fn *emit, void *sink);

#endif
