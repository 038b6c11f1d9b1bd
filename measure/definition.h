/* What a preset or another derived event was made of, so that runs can be compared. */
#ifndef MEASURE_DEFINITION_H
#define MEASURE_DEFINITION_H

enum { DEFINITION_SIZE = 2048 };

/* Writes it down to the native events, as "DERIVED_SUB(a, b)" or "N0|2|*|(a)", cut to fit. A native
 * event gets "". Returns a PAPI result. */
int definition_text(int code, char text[DEFINITION_SIZE]);

#endif
