/* Whether ordinary users can read the installation, which root cannot tell by trying. */
#ifndef COMMON_COMMAND_ACCESS_H
#define COMMON_COMMAND_ACCESS_H

#include "common/command/tool.h"

/* Adds each of the site's manifests, and each folder above one, that is closed to others. One that
 * is the caller's own, unless that is root, is taken to be meant so. */
void find_closed_manifests(text_list_t *paths);

#define CLOSED_MANIFEST                                                                            \
    "ordinary users cannot read %s, so the library fails for them; run `chmod o+rX %s`"

#endif
