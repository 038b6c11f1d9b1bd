/* The folders of the running installation, found from where the library itself lies. */
#ifndef CORE_BASE_PATHS_H
#define CORE_BASE_PATHS_H

/* lib/papi. The other two are public: see <papillon/config.h>. */
const char *paths_plugin_folder(void);

#endif
