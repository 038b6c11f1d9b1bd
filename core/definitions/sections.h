/* An event file in memory, with the lines that apply to a CPU picked out but not yet parsed. */
#ifndef CORE_DEFINITIONS_SECTIONS_H
#define CORE_DEFINITIONS_SECTIONS_H

#include "definitions/event_file.h"
#include "definitions/fields.h"

#include <papillon.h>
#include <stdbool.h>
#include <stdint.h>

#define ANY_RANK SIZE_MAX

struct chosen_line {
    struct fields fields; /* those after the keyword */
    bool is_preset;
    int number;
    size_t rank;
};

struct sections {
    char *path, *text;
    struct chosen_line *lines;
    size_t count, capacity;
    bool names_the_cpu;     /* some CPU line matched */
    mistake_fn *on_mistake; /* the caller's, or NULL */
};

/* Fills `sections`, which begin zeroed but for on_mistake, and must be freed even after a failure.
 * If `cpu_names` is NULL, every section applies, with rank 0. */
int sections_load(struct sections *sections, const char *path, const char *const *cpu_names);

/* Parses and visits the lines of one rank, or of ANY_RANK. A line can be visited only once. */
int sections_visit(struct sections *sections, size_t rank, papillon_definition_fn *visit,
                   void *context);

void sections_free(struct sections *sections);

#define NO_MATCH SIZE_MAX
/* The position of the first of `cpu_names` that a CPU line matches, or NO_MATCH. */
size_t rank_of_cpu_pattern(const char *pattern, const char *const *cpu_names);

#endif
