/* The text files of a folder of tables: a header that names the format, and rows of fields. */
#ifndef COMMON_EVENT_TABLES_LINES_H
#define COMMON_EVENT_TABLES_LINES_H

#include "common/event_tables/tables.h"

#include <stdbool.h>
#include <stdio.h>

/* A row is shorter than this, with its newline. */
enum { TABLE_LINE_SIZE = 8192 };

/* Writes table->problem, and returns `code`. */
int table_fail(event_table_t *table, int code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Opens a file and reads past its header. A missing one gives PAPI_ENOEVNT. */
int table_file_open(event_table_t *table, const char *path, const char *header, FILE **file);

/* Reads the next line that is neither empty nor a comment, without its end. Returns 1, 0 at the
 * end of the file, or an error. */
int table_file_row(event_table_t *table, const char *path, FILE *file, char line[TABLE_LINE_SIZE]);

/* Removes the white space at both ends, in place. */
char *table_trim(char *text);

/* Splits off the next field. Those that a row leaves out at its end are "". */
char *table_row_field(char **rest);

#endif
