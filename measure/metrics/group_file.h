/* The text of one metric group. */
#ifndef MEASURE_METRICS_GROUP_FILE_H
#define MEASURE_METRICS_GROUP_FILE_H

#include <papillon.h>

#define GROUP_SUFFIX ".group"
#define TIME_VARIABLE "time"
enum { MOST_VARIABLES = 256 };

/* The group takes its name from `path`, which messages also give. Free it with
 * papillon_group_free. */
int group_parse(const char *path, const char *text, size_t size, papillon_group_t **group);
int group_read(const char *path, papillon_group_t **group);

#endif
