/* Events of a Xeon Phi card, or of any attached Linux device, through papi_mic_agent. */
#include "common/ascii.h"
#include "mic/call.h"
#include "mic/device_events.h"
#include "mic/sets.h"

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    static const char *names[MAX_DEVICES + 1];
    if (device_count > 0)
        return host->fail(PAPI_EINVAL, "its library serves %s already; name a copy of the file",
                          mic_host->name);
    mic_host = host;
    if (getauxval(AT_SECURE))
        return mic_fail(PAPI_EPERM, "a setuid, setgid or capability-raised program runs no command "
                                    "for its user; run an ordinary copy of it");
    int result = devices_find();
    if (result != PAPI_OK) return result;
    for (size_t i = 0; i < device_count; i++) names[i] = devices[i].name;
    names[device_count] = NULL;
    capabilities->flags = PAPI_CAN_BLOCK | PAPI_CAN_LIST_MASKS;
    capabilities->version = "1.0";
    capabilities->pmu_names = names;
    return PAPI_OK;
}

static void fini(const papi_host_t *host) {
    (void)host;
    connections_close();
    devices_forget();
}

static void after_fork(const papi_host_t *host) {
    (void)host;
    connections_abandon();
}

/* It runs under the library's lock, and so connects to nothing. */
static void diagnose(const papi_host_t *host, char *text, size_t size) {
    (void)host;
    *text = '\0';
    for (const device_t *device = devices; device < devices + device_count; device++) {
        char state[CARD_TEXT_SIZE], family[CARD_TEXT_SIZE] = "unknown";
        if (!card_read(device, "state", state) || ascii_equal(state, "online")) continue;
        card_read(device, "family", family);
        snprintf(
            text + strlen(text), size - strlen(text),
            "%s (family %s) is `%s`, not `online`; `sudo micctrl --boot --wait %s` boots it.\n",
            device->name, family, state, device->name);
    }
}

const papi_plugin_t papi_plugin = {
    PAPI_PLUGIN_HEADER,
    .init = init,
    .fini = fini,
    .list = device_events_list,
    .describe = device_events_describe,
    .open = set_open,
    .extend = set_extend,
    .close = set_close,
    .start = set_start,
    .stop = set_stop,
    .read = set_read,
    .after_fork = after_fork,
    .diagnose = diagnose,
    .option_names = (const char *const[]){"devices", "command", "timeout", NULL}};
