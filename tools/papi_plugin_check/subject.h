/* The plugin that is being checked. Whatever breaks the contract here ends the trial. */
#ifndef TOOLS_PAPI_PLUGIN_CHECK_SUBJECT_H
#define TOOLS_PAPI_PLUGIN_CHECK_SUBJECT_H

#include "manifest.h"
#include "trial.h"

#include <papi_plugin.h>

/* The library's own, for the entry that was loaded last. */
extern papi_host_t *host;
extern papi_plugin_t plugin;
extern papi_capabilities_t capabilities;

void load_entry(int entry);
/* Loads the first entry. */
void load_plugin(void);
/* False if the plugin failed and gave its reason. */
bool init_plugin(void);
/* Loads it and runs init. If that fails, the clause is not tried. */
void start_plugin(void);
void finish_plugin(void);

/* Runs it to its end in a thread of its own. */
void run_in_new_thread(void (*work)(void));

static inline bool may_block_in_read(void) {
    return capabilities.flags & (PAPI_CAN_BLOCK_IN_READ | PAPI_CAN_SHARE);
}

/* How often the plugin has called host->events_changed. */
unsigned announced_changes(void);
/* Whether that is over `changes`. It waits a little, since the call follows the change. */
bool is_change_announced_after(unsigned changes);

/* What the calling thread last gave to host->fail; "" after papillon_clear_error. */
static inline const char *last_reason(void) { return papillon_error_detail(); }
/* The result of the calling thread's last ATTEMPT. */
int last_status(void);

/* Calls an operation, and is true unless it failed and gave its reason. */
#define ATTEMPT(operation, ...)                                                                    \
    (papillon_clear_error(), now_in(#operation),                                                   \
     succeeded(#operation, plugin.operation(__VA_ARGS__)))
bool succeeded(const char *operation, int status);

/* Calls an operation that has no reason to fail, if the plugin has it. */
#define PERFORM(operation, ...)                                                                    \
    do {                                                                                           \
        if (plugin.operation && !ATTEMPT(operation, __VA_ARGS__))                                  \
            broken(#operation " failed: %s", last_reason());                                       \
    } while (0)

#endif
