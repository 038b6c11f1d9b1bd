/* Laying out text. */
#ifndef COMMON_COMMAND_TEXT_H
#define COMMON_COMMAND_TEXT_H

#include <stddef.h>
#include <stdio.h>

enum { PAGE_WIDTH = 80 };

/* Returns the length of the next line of `*text`, which ends at a newline, at the last space within
 * `width` bytes, or failing that between two characters. Moves `*text` to the line after it. */
int next_line(const char **text, size_t width);

/* Prints `text` filled to the page's width. The cursor is at column `indent`, and so is each later
 * line. A line that begins with a space, such as a command, is never broken. */
void print_filled(FILE *stream, const char *text, int indent);

/* Prints a line of `width` times `mark`, at most the page's width. */
void print_rule(char mark, size_t width);

#endif
