/* The operations of a plugin whose events are numbers in text files, as in /sys and /proc. Link
 * with `pkg-config --libs papi-plugin-files`, a static library. The plugin only says where they
 * are:
 *
 *     static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
 *         papi_files_add(&(papi_file_event_t){
 *             .event = {.name = "FAULTS"}, .path = "/proc/vmstat", .label = "pgfault"});
 *         return papi_files_finish(host, capabilities, "/proc is not mounted", "run as root");
 *     }
 *     const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, PAPI_FILES_OPERATIONS, .init = init};
 *
 * A set opens each of its files once, and reads it afresh and once for all of its events. If the
 * program closes those descriptors, each read opens the files by name. Start, stop and read are
 * safe in a signal handler.
 *
 * A PAPI_KIND_GAUGE whose file gives no number for the moment reads as PAPI_SAMPLE_UNAVAILABLE. The
 * read fails if a counter's number is missing, or if the file has been removed. A counter that
 * falls is taken to have been cleared, and its total goes on from where it was.
 *
 * Each manifest entry has its own events and options, so one library can serve several components.
 * capabilities->state is left to the plugin. */
#ifndef PAPILLON_PAPI_PLUGIN_FILES_H
#define PAPILLON_PAPI_PLUGIN_FILES_H

#include "papi_plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Bits of papi_file_event_t.flags. */
enum {
    PAPI_FILES_ZERO_IF_ABSENT = 1 << 0, /* a file without the number gives 0 */
    PAPI_FILES_SUM_LINES = 1 << 1,      /* of all with the label or, without one, of all */
    PAPI_FILES_MILLIONTHS = 1 << 2, /* the number may have a fraction, and is taken times 10^6 */
    PAPI_FILES_UNLISTED = 1 << 3    /* the event is known only by name */
};

typedef struct papi_file_event {
    /* `id` is the helper's own, and one with a formula needs no file. `wrap` is in the file's unit.
     * While a set with such an event runs, a thread reads it every 30 seconds, or as the manifest's
     * option `poll_seconds` says, so that no turn is missed. */
    papi_event_t event;
    const char *path;
    /* The number is on the line whose first word, up to a blank or a colon, is `label`. If that is
     * NULL it is on line `line`, from 0. The first 2,000 bytes of a line are looked at. */
    const char *label;
    unsigned line;
    /* How many words lie between the label, or the line's start, and the decimal integer. */
    unsigned column;
    /* The value is the number times `multiplier` over `divisor`, where 0 means 1. It is rounded
     * unless the event is PAPI_DATATYPE_FP64. */
    uint32_t multiplier, divisor;
    /* Whether PAPI_write replaces the file with the value, which must need no conversion. */
    int writable;
    /* In place of `column`: the number follows the word's start `key=`, as in "rbytes=512". */
    const char *key;
    /* PAPI_FILES_*. */
    unsigned flags;
    /* If not 0, the number at which the counter stops. Reading it there fails. */
    uint64_t ceiling;
} papi_file_event_t;

/* ---- For init ---- */

/* Copies the event and its strings. It is left out if its number is not there, which is checked
 * unless the event before it had the same file. If the user may not read the file, the event is not
 * listed, and asking for it by name gives the reason. */
void papi_files_add(const papi_file_event_t *event);

/* Ends init with its result. With no event to read it fails with the text `if_none`, or with the
 * file that the user may not read and the remedy `if_denied`. Both must last until fini. */
int papi_files_finish(const papi_host_t *host, papi_capabilities_t *capabilities,
                      const char *if_none, const char *if_denied);

typedef void papi_files_visit_fn(const char *text, void *context);

/* Visits each path that matches a glob pattern, which may have braces, with numbers in order. */
void papi_files_each_path(const char *pattern, papi_files_visit_fn *visit, void *context);
/* Visits the first word of each line. */
void papi_files_each_label(const char *path, papi_files_visit_fn *visit, void *context);
/* Stores the first line, without blanks at its end, of the file whose path `format` gives; "" if
 * there is none. Returns `text`. */
char *papi_files_first_line(char *text, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* ---- The operations ---- */

/* Serves as a file plugin's `list`. */
int papi_files_list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                    void *sink);
/* Serves as a file plugin's `describe`. */
int papi_files_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink);
/* Serves as a file plugin's `open`. */
int papi_files_open(papi_set_t *set);
/* Serves as a file plugin's `extend`. */
int papi_files_extend(papi_set_t *set, size_t first);
/* Serves as a file plugin's `start`. */
int papi_files_start(papi_set_t *set);
/* Serves as a file plugin's `stop`. */
int papi_files_stop(papi_set_t *set);
/* Serves as a file plugin's `read`. */
int papi_files_read(papi_set_t *set, papi_sample_t *samples);
/* Sets the writable events whose values differ, and passes over the others. */
int papi_files_write(papi_set_t *set, const long long *values);
/* Serves as a file plugin's `close`. */
void papi_files_close(papi_set_t *set);
/* Serves as a file plugin's `fini`. */
void papi_files_fini(const papi_host_t *host);
extern const char *const papi_files_option_names[];

/* All but those that read the files, for a plugin that wraps them. */
#define PAPI_FILES_OTHER_OPERATIONS                                                                \
    .list = papi_files_list, .describe = papi_files_describe, .start = papi_files_start,           \
    .stop = papi_files_stop, .close = papi_files_close, .fini = papi_files_fini,                   \
    .option_names = papi_files_option_names

#define PAPI_FILES_OPERATIONS                                                                      \
    PAPI_FILES_OTHER_OPERATIONS, .open = papi_files_open, .extend = papi_files_extend,             \
                                 .read = papi_files_read, .write = papi_files_write

/* The read calls that this plugin has made so far, and the bytes that they returned. */
void papi_files_traffic(uint64_t *calls, uint64_t *bytes);

#ifdef __cplusplus
}
#endif

#endif
