/* Makes the events of a component's rules, with papi_files_add. */
#ifndef PLUGINS_FILES_EVENTS_H
#define PLUGINS_FILES_EVENTS_H

#include "common/catalog/catalog.h"

#include <papi_plugin_files.h>

struct findings {
    /* Events without a pattern that this machine lacks. The description of each is the reason. */
    papi_catalog_t missing;
    char first_miss[PAPI_HUGE_STR_LEN]; /* of any rule */
};

/* `rules` is the list under `events`. After a failure nothing has been added. */
int events_add(const papi_host_t *host, const papi_value_t *rules, const char *job_pattern,
               struct findings *findings);

#endif
