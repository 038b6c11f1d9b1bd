/* The services of papi_host_t, with options from the command line in place of a manifest. */
#ifndef TOOLS_PAPI_PLUGIN_CHECK_HOST_H
#define TOOLS_PAPI_PLUGIN_CHECK_HOST_H

#include "common/command/tool.h"

#include <papi_plugin.h>

extern papi_host_t host;
/* Each is "KEY=VALUE". */
extern text_list_t plugin_options;

/* What the calling thread last gave to host.fail; "" after forget_reason. */
const char *last_reason(void);
void forget_reason(void);

/* The first option whose key is not among `known`, or NULL. */
const char *unknown_option(const char *const *known);

#endif
