/* --validate: compares this machine's counts with known answers. See docs/presets.md. */
#ifndef TOOLS_PAPI_DOCTOR_VALIDATION_VALIDATE_H
#define TOOLS_PAPI_DOCTOR_VALIDATION_VALIDATE_H

#include <stdbool.h>

/* Needs the library. Prints a table, and returns the exit status. */
int validate(bool judges_emulators);

#endif
