/* A plugin from a release that this one cannot serve. */
#include <papi_plugin.h>

const papi_plugin_t papi_plugin = {.abi = PAPI_PLUGIN_ABI + 1};
