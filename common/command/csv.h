#ifndef COMMON_COMMAND_CSV_H
#define COMMON_COMMAND_CSV_H

#include <stdio.h>

/* Prints a comma and the field. Text that a spreadsheet would take for a formula, a number or a
 * date gets a ' first. */
void print_csv_text(FILE *stream, const char *text);
/* The same, in quotes unless it is empty. */
void print_quoted_csv_text(FILE *stream, const char *text);

#endif
