/* Which files the user means. */
#ifndef TOOLS_PAPI_REPORT_LISTING_H
#define TOOLS_PAPI_REPORT_LISTING_H

#include "common/command/tool.h"

struct source {
    char *path;
    long long number; /* in its name, or -1 */
};

/* A further process of a rank adds a multiple of this to the number. */
enum { FURTHER_PROCESS = 1000000 };

/* Returns them by rank. */
struct source *list_sources(const char *const *paths, size_t path_count, size_t *count);
void sources_free(struct source *sources, size_t count);

/* Adds a copy of the path or, if it is a folder of runs, the path of each. */
void list_repeats(const char *path, text_list_t *repeats);

#endif
