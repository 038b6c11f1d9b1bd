/* Sets of process, thread and CPU numbers. */
#ifndef TOOLS_PAPI_STAT_NUMBERS_H
#define TOOLS_PAPI_STAT_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>

/* In rising order, each once. All zero when empty. */
struct numbers {
    int *items;
    size_t count;
};

void numbers_add(struct numbers *numbers, int number);
bool numbers_have(const struct numbers *numbers, int number);

/* As in "0-3,8", or without ranges; allocated. */
char *numbers_text(const struct numbers *numbers, bool has_ranges);

#endif
