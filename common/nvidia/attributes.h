/* The device queries for NVIDIA's GPUs, in CUDA's numbering. Either plugin may be the only one that
 * works, so both answer with these. */
#ifndef COMMON_NVIDIA_ATTRIBUTES_H
#define COMMON_NVIDIA_ATTRIBUTES_H

#include <papi_plugin.h>

/* For init. The driver is started by the first query, unless the plugin has done that. */
void nvidia_attributes_init(const papi_host_t *host);

int nvidia_type_attribute(int type, PAPI_dev_type_attr_e attribute, void *value);
int nvidia_device_attribute(int type, int device, PAPI_dev_attr_e attribute, void *value);

#endif
