/* The manifest that the command line stands for. */
#ifndef TOOLS_PAPI_PLUGIN_CHECK_MANIFEST_H
#define TOOLS_PAPI_PLUGIN_CHECK_MANIFEST_H

#include "common/command/tool.h"

extern const char *plugin_path;
/* Each is "KEY=VALUE". */
extern text_list_t plugin_options;
/* The values of the manifest's keys of those names, or NULL. */
extern const char *unprefixed_names, *owned_devices;

/* Two lazy components with the plugin as their library and the same options. */
enum { FIRST_ENTRY, SECOND_ENTRY };

/* Gives it to the library, or fails the tool. */
void use_manifest(void);

#endif
