/* From the fields of one of perf's events to the PMU and terms that the kernel takes. */
#ifndef TOOLS_PAPI_IMPORT_EVENTS_ENCODING_H
#define TOOLS_PAPI_IMPORT_EVENTS_ENCODING_H

#include <jansson.h>
#include <stdbool.h>

enum { ENCODING_SIZE = 400 };

typedef struct {
    char pmu[ENCODING_SIZE], terms[ENCODING_SIZE];
    char problem[ENCODING_SIZE]; /* why there is no encoding, or "" */
} encoding_t;

encoding_t encoding_of(const json_t *entry, const char *architecture);

/* The kernel's name for the PMU of an event's or a metric's Unit. */
void name_pmu(const json_t *entry, const char *architecture, char pmu[ENCODING_SIZE]);

/* Whether a field holds a number other than 0. */
bool entry_is_set(const json_t *entry, const char *key);

#endif
