/* The files of an import. They replace the folder's own only when all are whole, so that a failed
 * import changes nothing, and a program that is running never reads half a file. */
#ifndef TOOLS_PAPI_IMPORT_EVENTS_OUTPUT_H
#define TOOLS_PAPI_IMPORT_EVENTS_OUTPUT_H

#include <stdio.h>

/* Makes the folder if it is missing. */
void output_begin(const char *folder);

/* Begins the file NAME.SUFFIX with its header line and the credit. */
FILE *output_open(const char *name, const char *suffix, const char *header);
void output_close(FILE *file);

/* Writes the fields, of which any may be NULL, with single spaces for their white space. A row that
 * would be too long for the reader loses its end, so that must be the description. */
void output_row(FILE *file, const char *const *fields, size_t count);

/* Adds "key", or "key=value" if the value is not empty, or nothing if it is NULL. */
enum { OUTPUT_FLAGS_SIZE = 512 };
void output_flag(char flags[OUTPUT_FLAGS_SIZE], const char *key, const char *value);

/* Puts the files in place, in the order that they were opened. */
void output_commit(void);

#endif
