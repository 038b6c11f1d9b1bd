/* The meaning of one PRESET or EVENT line. */
#ifndef CORE_DEFINITIONS_DEFINITION_H
#define CORE_DEFINITIONS_DEFINITION_H

#include "definitions/fields.h"

#include <papillon.h>

enum { DEFINITION_MAX_TERMS = 12 };

struct definition {
    papillon_definition_t public;
    const char *terms[DEFINITION_MAX_TERMS + 1];
    papillon_formula_t *formula; /* holds the postfix text; the caller frees it */
};

/* Fills in what the fields after the keyword say. Strings point into the line. */
int definition_parse(struct fields *fields, struct definition *definition);

#endif
