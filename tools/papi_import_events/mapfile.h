/* From mapfile.csv, which has regular expressions and Arm's MIDR registers, to shell patterns over
 * the ids of cpu_id.h. Those are what event files use, and are far quicker to match. */
#ifndef TOOLS_PAPI_IMPORT_EVENTS_MAPFILE_H
#define TOOLS_PAPI_IMPORT_EVENTS_MAPFILE_H

#include <jansson.h>

/* Returns the rows in their order, as objects: "folder" is below the architecture's, and
 * "patterns" is an array. */
json_t *mapfile_read(const char *folder, const char *architecture);

#endif
