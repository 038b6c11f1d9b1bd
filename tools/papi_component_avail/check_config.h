/* The option --check-config. */
#ifndef TOOLS_PAPI_COMPONENT_AVAIL_CHECK_CONFIG_H
#define TOOLS_PAPI_COMPONENT_AVAIL_CHECK_CONFIG_H

#include <stdbool.h>

/* Prints the merged manifest, and fails the tool for each mistake in it. */
void check_config(bool json);

#endif
