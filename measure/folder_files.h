/* The files of a run's folder, and the folders of earlier runs beside it. Nothing here allocates or
 * locks. In a privileged program no link is followed. */
#ifndef MEASURE_FOLDER_FILES_H
#define MEASURE_FOLDER_FILES_H

#include "measure/run.h"

#include <limits.h>

enum { NAME_SIZE = NAME_MAX + 1 };

/* As openat, but the result is closed on exec and is none of the standard descriptors. */
int folder_open(int parent, const char *name, int flags);

/* Opens the folder that the last part of an absolute path lies in, and makes it if need be. */
int folder_open_parent(const char *path);

/* What the beginning of a report says of its process. */
struct report_head {
    char run[RUN_ID_SIZE]; /* "" if it does not say */
    struct timespec written;
    bool is_running; /* it is a checkpoint of another process that still runs on this node */
};

/* Both return false if there is no such file. The second takes any one report, so that the cost
 * does not grow with the number of ranks. */
bool folder_read_head(int folder, const char *file, const char *own_host, struct report_head *head);
bool folder_read_any_head(int folder, const char *own_host, struct report_head *head);

/* Replaces `name` with that of the latest folder of an earlier run before it. Begin with `base`,
 * which is the name of the current run's folder. Returns false if there is none. */
bool folder_find_earlier(int parent, const char *base, char name[NAME_SIZE]);

/* Gives the name of an earlier run's folder; `number` tells those of one second apart, from 1 on.
 * The time is in the zone that folder_note_time_zone, which may lock, has last found. */
void folder_name_earlier(const char *base, time_t written, int number, char name[NAME_SIZE]);
void folder_note_time_zone(void);

#endif
