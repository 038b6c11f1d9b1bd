/* Compares definitions without a PMU. Each encoding has a made-up count, and each bit of a unit
 * mask adds its own share, so two definitions have one value only if they count the same. */
#ifndef TESTS_UNIT_MADE_UP_COUNTS_H
#define TESTS_UNIT_MADE_UP_COUNTS_H

#include "common/event_tables/events.h"

#include <papillon.h>

enum { MOST_DEFINITIONS = 400, MOST_TERMS = 12, TERM_SIZE = 256 };

struct cpu {
    const char *id;       /* such as "GenuineIntel-6-8F-8" */
    const char *pfm_name; /* of the libpfm4 PMU that encodes its names on x86, or NULL */
    const char *pmu;      /* "cpu", or a hybrid's kind of core: the other kinds count 0 */
    event_table_t table;
    bool has_table;
    char errata[512]; /* of the vendor's events that the last value_of used */
};

/* Finds the vendor's table: a shipped one, or one in PAPI_EVENT_TABLES. */
struct cpu cpu_with_id(const char *id, const char *pfm_name);

struct definitions {
    size_t count;
    struct line {
        char name[64], postfix[256], note[PAPI_HUGE_STR_LEN], terms[MOST_TERMS][TERM_SIZE];
        size_t term_count;
    } lines[MOST_DEFINITIONS];
};

/* A papillon_definition_fn, for a struct definitions. */
int keep_definition(const papillon_definition_t *definition, void *definitions);

/* The count of a term, or NAN if the CPU lacks it. It is an encoding, a name of libpfm4, or the
 * vendor's name, to which ":c=N" and ":i=1" may be added. "A|B" has the bits of both. */
double count_of(struct cpu *cpu, const char *term);

/* The first line with this name whose terms all exist, or NULL. Terms may be other lines. */
const struct line *value_of(struct cpu *cpu, const struct definitions *definitions,
                            const char *name, double *value);

/* The kernel chooses the events of instructions and cycles. */
bool is_left_to_the_kernel(const struct line *line);

#endif
