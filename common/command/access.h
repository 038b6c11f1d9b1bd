/* Whether ordinary users can read the installation, which root cannot tell by trying. */
#ifndef COMMON_COMMAND_ACCESS_H
#define COMMON_COMMAND_ACCESS_H

#include "common/command/tool.h"

/* Adds each of its manifests, plugins, data files and folders that is closed to others. One that is
 * the caller's own, unless that is root, is taken to be meant so. */
void find_closed_files(text_list_t *paths);

#define CLOSED_FILE "ordinary users cannot read %s, and the library needs it; run `chmod o+rX %s`"

/* The real path of the folder that libpapi is in. The caller frees it. */
char *library_folder_of_tool(void);

#endif
