/* The events that a process's libraries publish through libsde. See docs/sde.md. */
#include "sde/names.h"
#include "sde/overflow.h"
#include "sde/sets.h"

#include <stddef.h>

static void notify(const void *host) { ((const papi_host_t *)host)->events_changed(host); }

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    if (host->size <= offsetof(papi_host_t, settle))
        return host->fail(PAPI_ENOSUPP, "this libpapi is older than its sde plugin");
    if (!&sde_tools_table || sde->version != SDE_TOOLS_VERSION)
        return host->fail(
            PAPI_ENOSUPP,
            "the program has loaded another libsde.so.1; put the folder of this libpapi "
            "first in LD_LIBRARY_PATH, or name its libsde.so.1 in LD_PRELOAD");
    capabilities->flags = PAPI_CAN_PROCESS | PAPI_CAN_OVERFLOW | PAPI_CAN_READ_FAST;
    sde->on_change(notify, host);
    return PAPI_OK;
}

static void fini(__attribute__((unused)) const papi_host_t *host) { sde->on_change(NULL, NULL); }

__attribute__((destructor)) static void at_exit(void) { sets_report_unregistered(); }

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER,
                                   .init = init,
                                   .fini = fini,
                                   .list = names_list,
                                   .describe = names_describe,
                                   .open = sets_open,
                                   .close = sets_close,
                                   .start = sets_start,
                                   .stop = sets_stop,
                                   .read = sets_read,
                                   .write = sets_write,
                                   .begin_interval = sets_begin_interval,
                                   .on_signal = overflow_on_signal,
                                   .option_names = (const char *const[]){NULL}};
