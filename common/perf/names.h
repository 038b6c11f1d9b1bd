/* Event names in perf's spelling. libpfm4's are in pfm.h. */
#ifndef COMMON_PERF_NAMES_H
#define COMMON_PERF_NAMES_H

#include "common/perf/code.h"
#include "common/perf/files.h"

enum { PERF_MAX_NAME = 1024 };

/* Parses `page-faults`, `r00c0`, `pmu/terms/` or `mem:ADDRESS`, with any modifiers.
 * `*description` becomes a constant text, or NULL if the name has none of these forms. That, and a
 * PMU that is absent or an uncore, give PAPI_ENOEVNT in silence. */
int perf_name_parse(const char *name, perf_code_t *code, const char **description);

/* Parses a generic event's name without modifiers. Returns its description, or NULL. */
const char *perf_generic_find(const char *name, perf_code_t *code);
/* Emits those that take no counter, under libpfm4's names but without starting it. */
int perf_software_list(papi_emit_fn *emit, void *sink);

/* Parses "subsystem:tracepoint" with any modifiers. An unknown subsystem gives PAPI_ENOEVNT in
 * silence. */
int perf_tracepoint_parse(const char *name, perf_code_t *code);

/* Emits the subsystems, or the tracepoints of `subsystem` if that is not NULL. */
int perf_tracepoint_list(const char *subsystem, papi_emit_fn *emit, void *sink);

/* Returns the events folder of tracefs, or NULL with errno set if this user cannot enter it. */
const char *perf_tracepoint_folder(void);

/* The parts of "pmu/terms/modifiers". */
typedef struct {
    char text[PERF_MAX_NAME];
    const char *pmu, *terms, *modifiers;
} perf_pmu_name_t;

/* Returns false for a name of another form. */
bool perf_name_split(const char *name, perf_pmu_name_t *parts);

/* Applies modifiers such as "", "uk", ":u=1:k=0" or ":cpu=3". A bad one is a recorded
 * PAPI_ENOEVNT. */
int perf_modifiers_apply(const char *modifiers, perf_code_t *code);

/* Applies one item of such a list, if it is a valid one after a vendor's name. */
bool perf_modifier_apply(const char *item, perf_code_t *code);

#endif
