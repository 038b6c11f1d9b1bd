/* The plugin that is being checked. Whatever breaks the contract here ends the trial. */
#ifndef TOOLS_PAPI_PLUGIN_CHECK_SUBJECT_H
#define TOOLS_PAPI_PLUGIN_CHECK_SUBJECT_H

#include "host.h"
#include "trial.h"

extern const char *plugin_path;
extern papi_plugin_t plugin;
extern papi_capabilities_t capabilities;

void load_plugin(void);
/* False if the plugin failed and gave its reason. */
bool init_plugin(void);
/* Loads it and runs init. If that fails, the clause is not tried. */
void start_plugin(void);
void finish_plugin(void);
/* What the library does when a thread ends. */
void finish_thread(void);

/* Calls an operation, and is true unless it failed and gave its reason. */
#define ATTEMPT(operation, ...)                                                                    \
    (forget_reason(), now_in(#operation), succeeded(#operation, plugin.operation(__VA_ARGS__)))
bool succeeded(const char *operation, int status);

/* Calls an operation that has no reason to fail, if the plugin has it. */
#define PERFORM(operation, ...)                                                                    \
    do {                                                                                           \
        if (plugin.operation && !ATTEMPT(operation, __VA_ARGS__))                                  \
            broken(#operation " failed: %s", last_reason());                                       \
    } while (0)

#endif
