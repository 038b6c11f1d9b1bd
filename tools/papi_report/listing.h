/* Which files the user means. */
#ifndef TOOLS_PAPI_REPORT_LISTING_H
#define TOOLS_PAPI_REPORT_LISTING_H

#include <stddef.h>

struct source {
    char *path;
    long long number; /* in its name, or -1 */
};

/* A further process of a rank adds a multiple of this to the number. */
enum { FURTHER_PROCESS = 1000000 };

/* Returns them by rank. The caller frees the array and the paths. */
struct source *list_sources(char *const *paths, size_t path_count, size_t *count);

#endif
