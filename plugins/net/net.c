/* The traffic of each network interface. */
#include <papi_plugin_files.h>
#include <stdio.h>

/* Unlike /sys/class/net, this follows the caller's network namespace. */
#define TABLE "/proc/thread-self/net/dev"

static const struct {
    const char *name, *description;
} COLUMNS[] = {{"rx:bytes", "Bytes received, with headers,"},
               {"rx:packets", "Packets received"},
               {"rx:errors", "Bad packets received"},
               {"rx:dropped", "Packets received and dropped"},
               {"rx:fifo", "Overruns of the receive buffer"},
               {"rx:frame", "Packets received with a bad frame, length or checksum"},
               {"rx:compressed", "Compressed packets received"},
               {"rx:multicast", "Multicast packets received"},
               {"tx:bytes", "Bytes sent, with headers,"},
               {"tx:packets", "Packets sent"},
               {"tx:errors", "Failures to send"},
               {"tx:dropped", "Packets dropped before sending"},
               {"tx:fifo", "Underruns of the send buffer"},
               {"tx:colls", "Collisions while sending"},
               {"tx:carrier", "Losses of the carrier while sending"},
               {"tx:compressed", "Compressed packets sent"}};

enum { HEADING_LINES = 2, COLUMNS_PER_DIRECTION = 8 };

static void add_interface(const char *interface, void *lines_seen) {
    if ((*(unsigned *)lines_seen)++ < HEADING_LINES) return;
    for (unsigned i = 0; i < sizeof COLUMNS / sizeof *COLUMNS; i++) {
        char name[512], description[512];
        snprintf(name, sizeof name, "%s:%s", interface, COLUMNS[i].name);
        snprintf(description, sizeof description, "%s on %s, by all processes.",
                 COLUMNS[i].description, interface);
        papi_event_t event = {.name = name,
                              .description = description,
                              .units = i % COLUMNS_PER_DIRECTION == 0 ? "bytes" : NULL};
        papi_files_add(
            &(papi_file_event_t){.event = event, .path = TABLE, .label = interface, .column = i});
    }
}

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    papi_files_each_label(TABLE, add_interface, &(unsigned){0});
    return papi_files_finish(host, capabilities,
                             "cannot find an interface in " TABLE "; is /proc mounted?",
                             "a security policy hides it from this user");
}

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, PAPI_FILES_OPERATIONS, .init = init};
