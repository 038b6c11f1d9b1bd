#ifndef PLUGINS_FILES_PLUGIN_H
#define PLUGINS_FILES_PLUGIN_H

/* Only a library that stands for one shipped component defines this. */
extern const char *const library_name __attribute__((weak, visibility("hidden")));

#endif
