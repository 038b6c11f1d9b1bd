/* The events that the plugin has added. They do not change between init and fini. */
#ifndef COMMON_PLUGIN_FILES_CATALOG_H
#define COMMON_PLUGIN_FILES_CATALOG_H

#include <papi_plugin_files.h>

const papi_file_event_t *papi_files__find(const papi_event_t *event);
double papi_files__poll_seconds(void);

/* Fails with the file, the cause (an errno value) and the remedy. */
int papi_files__fail_to_read(const papi_host_t *host, const char *path, int error);

#endif
