/* The description of a machine that heads a listing. */
#ifndef COMMON_LISTING_MACHINE_H
#define COMMON_LISTING_MACHINE_H

#include "common/command/json.h"
#include "common/command/tool.h"

typedef struct machine {
    PAPI_hw_info_t hardware;
    char system[PAPI_2MAX_STR_LEN]; /* such as "Linux 6.1.0" */
    int counters, multiplexed_counters;
    bool reads_fast;
} machine_t;

/* They find GPUs and PCI devices, which no listing shows, and take longer to load than a listing
 * takes. This sets a variable, so it is not for tools that run a user's command. this_machine calls
 * it. */
void skip_hwloc_plugins(void);

/* As tool_start_library, while a second thread has hwloc describe the machine. The components that
 * will be listed load meanwhile. */
enum listed_components { ONLY_THE_CPU, EVERY_COMPONENT };
void start_library_for_listing(enum listed_components listed);

const machine_t *this_machine(void);

/* Returns the version of the PAPI interface, such as "7.2.0.0". */
const char *interface_version(void);

/* Starts a listing. For JSON it returns a new document that holds the machine; otherwise it prints
 * the title and the machine, and returns NULL. */
json_t *begin_listing(bool json, const char *title, const machine_t *machine);

#endif
