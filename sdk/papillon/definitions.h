/* The preset tables of any CPU, not only this machine's. Needs no PAPI_library_init. */
#ifndef PAPILLON_DEFINITIONS_H
#define PAPILLON_DEFINITIONS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* One PRESET or EVENT line of an event file. It lasts as long as the call that it is passed to. */
typedef struct papillon_definition {
    const char *name;
    int is_preset;
    const char *derived; /* "NOT_DERIVED", "DERIVED_ADD" and so on */
    const char *postfix; /* the arithmetic of any of those types, such as "N0|N1|+|" */
    size_t term_count;
    const char *const *terms; /* ends in NULL */
    const char *label;        /* SDESC; this and the next three are "" if absent */
    const char *description;  /* LDESC */
    const char *note;         /* NOTE */
    const char *units;        /* UNITS */
    int data_type;            /* TYPE, as a PAPI_DATATYPE_* */
    int value_type;           /* KIND, as a PAPI_VALUETYPE_* */
    const char *file;
    int line;
    size_t rank; /* the position of the CPU name that chose its section */
} papillon_definition_t;

/* A result other than PAPI_OK ends the visit, which then returns it. */
typedef int papillon_definition_fn(const papillon_definition_t *definition, void *context);

/* Visits the name of each preset table, in alphabetical order. */
int papillon_visit_preset_tables(int (*visit)(const char *name, void *context), void *context);

/* Visits a table's definitions. Several for one preset are alternatives, the first preferred. An
 * unknown table gives PAPI_ENOEVNT. */
int papillon_visit_presets(const char *table, papillon_definition_fn *visit, void *context);

/* Visits what the *.csv files of `folder` define for `cpu_names`, which ends in NULL, as a plugin
 * gets it from read_definitions. A relative folder is taken from the data folder. */
int papillon_visit_definitions(const char *folder, const char *const *cpu_names,
                               papillon_definition_fn *visit, void *context);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
