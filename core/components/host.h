#ifndef CORE_COMPONENTS_HOST_H
#define CORE_COMPONENTS_HOST_H

#include <papi_plugin.h>
#include <papillon.h>

/* The services for one plugin. They work only once the table is a struct component's `host`. */
papi_host_t host_named(const char *name);

/* A line of an event file as a computed event. It borrows the definition's texts. */
papi_event_t event_of_definition(const papillon_definition_t *definition);

#endif
