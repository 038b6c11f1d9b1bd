/* Why so little can be counted, and what to do about it. Components supply the words. */
#ifndef COMMON_COMMAND_DIAGNOSIS_H
#define COMMON_COMMAND_DIAGNOSIS_H

#include <stdbool.h>
#include <stdio.h>

/* The component that counts the CPU's events and serves the presets. */
enum { CPU_COMPONENT = 0 };

/* Returns "" if all is well. The text lasts until the next call. */
const char *diagnosis_of(int component);

/* Whether the CPU component is disabled or has no hardware counters. */
bool little_can_be_counted(void);

/* Prints the diagnosis under a heading, after an empty line, and returns whether there is one. */
bool print_diagnosis(FILE *stream, int component);

#endif
