/* The events that the plugin has added, for each manifest entry. They do not change between its
 * init and its fini. */
#ifndef COMMON_PLUGIN_FILES_EVENTS_H
#define COMMON_PLUGIN_FILES_EVENTS_H

#include <papi_plugin_files.h>

/* `event` is one that list or describe has emitted. */
const papi_file_event_t *papi_files__find(const papi_event_t *event);
double papi_files__poll_seconds(const papi_event_t *event);

/* Fails with the event's file, the cause (an errno value) and the remedy. */
int papi_files__fail_to_read(const papi_event_t *event, int error);

#endif
