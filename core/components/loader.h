#ifndef CORE_COMPONENTS_LOADER_H
#define CORE_COMPONENTS_LOADER_H

#include <papi_plugin.h>

/* Opens a plugin and copies its descriptor, whatever its length. It is never unloaded, since queued
 * signals and thread destructors may outlive any shutdown. Gives up the library's lock meanwhile.
 */
int loader_open(const char *path, papi_plugin_t *plugin);

#endif
