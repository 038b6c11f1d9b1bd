/* A compiled formula as infix text again, with other text in the place of its variables. */
#ifndef CORE_DEFINITIONS_FORMULA_TEXT_H
#define CORE_DEFINITIONS_FORMULA_TEXT_H

#include "definitions/formula.h"

#include <stdio.h>

/* Writes a name, a number or something in brackets. Another result than PAPI_OK ends the text. */
typedef int variable_writer(FILE *out, size_t variable, const void *context);

int formula_write(FILE *out, const papillon_formula_t *formula, int64_t hertz,
                  variable_writer *write_variable, const void *context);

/* Closes a stream from open_memstream. Returns `status` or a lack of memory, and frees the text
 * after either failure. */
int formula_finish_text(FILE *out, int status, char **text);

#endif
