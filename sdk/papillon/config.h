/* Where the library's files are, and what its manifests say. All work before PAPI_library_init. */
#ifndef PAPILLON_CONFIG_H
#define PAPILLON_CONFIG_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Returns Papillon's own version, such as "1.0.0". */
const char *papillon_version(void);

/* Returns the folder share/papi of the installation that is running. */
const char *papillon_data_folder(void);
/* Returns the folder etc/papi. */
const char *papillon_config_folder(void);

/* Returns a component's name without loading its plugin, or NULL for an index out of range. */
const char *papillon_component_name(int component);

/* One value of the merged manifest. */
typedef struct papillon_setting {
    const char *component;
    const char *key;    /* such as "enabled" or "options.keep_enabled" */
    const char *value;  /* a list's items are joined with ", " */
    const char *origin; /* "FILE:LINE", a variable's name, or "default" */
} papillon_setting_t;

/* Reads every layer of the manifest and visits each value, component by component. */
int papillon_visit_settings(void (*visit)(const papillon_setting_t *setting, void *context),
                            void *context);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
