#ifndef CORE_COMPONENTS_DEVICES_H
#define CORE_COMPONENTS_DEVICES_H

#include <papi_plugin.h>

/* Finds the first working component that answers device queries. */
int components_find_device_plugin(const papi_plugin_t **plugin);

#endif
