/* The interface between libpapi and a component plugin, ABI 1.
 *
 * A plugin is a shared object that defines one constant, `papi_plugin`, and imports nothing from
 * libpapi: what it needs of the library comes in a papi_host_t. The smallest has three operations:
 *
 *     const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER, .init = i, .list = l, .read = r};
 *
 * A plugin reports raw totals. The library subtracts baselines, scales for multiplexing and
 * evaluates formulas, so that start, reset and accum are right for every plugin.
 *
 * Structs grow only at their end, and a field that the other side's header lacks counts as 0.
 * An operation returns PAPI_OK, or what host->fail() returned. None may exit or abort. */
#ifndef PAPILLON_PAPI_PLUGIN_H
#define PAPILLON_PAPI_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#include "papi.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PAPI_PLUGIN_ABI 1

/* ---- Events ---- */

enum {
    /* A total that only grows. Users see its growth since their start or reset. */
    PAPI_KIND_COUNTER = 0,
    /* A level, such as a temperature, or a ratio. Users see it as it is, and accum replaces it. */
    PAPI_KIND_GAUGE = 1,
    /* These three belong to an interval, and the plugin computes them; see begin_interval. Accum
     * replaces the first, which suits a mean or a ratio, and keeps the extreme of the others. */
    PAPI_KIND_INTERVAL = 2,
    PAPI_KIND_MAXIMUM = 3,
    PAPI_KIND_MINIMUM = 4
};

/* Whose work an event covers. Reports add up threads and processes, and count a node once. */
enum {
    PAPI_SCOPE_OF_COMPONENT = 0, /* as PAPI_CAN_THREAD and PAPI_CAN_PROCESS say */
    PAPI_SCOPE_THREAD = 1,
    PAPI_SCOPE_PROCESS = 2,
    PAPI_SCOPE_NODE = 3 /* every process that reads it sees the same */
};

/* Only `name` is required. The library copies the struct and its strings. */
typedef struct papi_event {
    /* Without the `component:::` prefix; under 896 bytes. Users' letter case is ignored. */
    const char *name;
    /* One or two sentences on what it measures. */
    const char *description;
    /* The unit of the value, or of the value times `scale`. */
    const char *units;
    /* Anything that helps the plugin to find the event again. It comes back in papi_set_t. */
    uint64_t id;
    /* PAPI_KIND_*. */
    int kind;
    /* PAPI_DATATYPE_*. For PAPI_DATATYPE_FP64 a sample's value holds the bits of a double. */
    int data_type;
    /* For a counter that runs from 0 to wrap - 1 and starts again; 0 if it does not wrap. The
     * library carries the count over, provided that it is read at least once in each turn. */
    uint64_t wrap;
    /* Units in one count; 0 means 1. Users get the raw count and find this in the event's info. */
    double scale;
    /* A caveat that users should know. */
    const char *note;
    /* Makes this a computed event, such as "100 * N0 / (N0 + N1)" or, in postfix, "N0|N1|+|" over
     * `terms`. The plugin is then asked for the terms in its place. Division by zero gives 0. */
    const char *formula;
    /* The names of the events N0, N1, ... in this component, ending in NULL; 12 at most. */
    const char *const *terms;
    /* PAPI_SCOPE_*. It may be wider than the component's, but not narrower. A computed event has
     * the widest of its own and its terms'. */
    int scope;
    /* The device that it measures, by a name that is the same in every process, such as a UUID;
     * under 128 bytes. Reports count an event of PAPI_SCOPE_NODE once for each device. */
    const char *device;
    /* Not 0 if `describe` would give another event for this name in another letter case. */
    int case_matters;
    /* Not 0 if the event is named before it exists, so that `kind` and `data_type` are a guess. It
     * reads as 0 until then; see host->settle. */
    int provisional;
} papi_event_t;

/* Hands one event to the library. Stop and return its result if that is not PAPI_OK. */
typedef int papi_emit_fn(void *sink, const papi_event_t *event);

/* ---- Sets ---- */

/* One reading of one event. This struct never grows. */
typedef struct papi_sample {
    /* The counter's total, or the gauge's level. */
    uint64_t value;
    /* For an event that shares its counter: how long it has been enabled, and how much of that it
     * has really counted, as totals in nanoseconds. Both arrive as 0; leave them so otherwise. */
    uint64_t time_enabled;
    uint64_t time_running;
} papi_sample_t;

/* The sample of an event that is no counter and has no value at the moment, such as a sensor that
 * is asleep. The read succeeds, and papillon_read_shares marks the event with a share of 0. */
#define PAPI_SAMPLE_UNAVAILABLE ((papi_sample_t){0, 1, 0})

/* Bits of papi_set_t.flags. Each is set only for a plugin with the matching capability. */
enum {
    PAPI_SET_INHERIT = 1 << 0,   /* count the threads and children made from now on as well */
    PAPI_SET_MULTIPLEX = 1 << 1, /* events may take turns on the counters */
    PAPI_SET_SYSTEM = 1 << 2,    /* count all work on `cpu`, or on every CPU if that is -1 */
    PAPI_SET_FROM_EXEC = 1 << 3, /* the first start takes effect when `thread` calls exec */
    /* Set for any plugin, just for close: this process is a forked child. Free memory and close
     * descriptors, but do nothing that the parent would notice. */
    PAPI_SET_FORKED = 1 << 4,
    /* Only with PAPI_SET_MULTIPLEX: the events should take their turns all at once, and one that
     * does not fit beside the others is PAPI_ECNFLCT. */
    PAPI_SET_TOGETHER = 1 << 5
};

/* Bits of papi_set_t.traits. */
enum {
    /* Each total is 0 when opened and moves only between start and stop, which saves the library a
     * read at each start. */
    PAPI_TRAIT_STILL_WHEN_STOPPED = 1 << 0
};

/* From on_signal: the signal is this set's, but no call of the user's handler is due. */
enum { PAPI_SIGNAL_DROPPED = INT32_MIN };

typedef struct papi_host papi_host_t;
typedef struct papi_set papi_set_t;

/* Stores `total - baseline[i]` in values[i] for each event. The rules of `read` apply. Load
 * baseline[i] before the total: a signal handler may move it, and the result must not be negative.
 */
typedef int papi_read_since_fn(papi_set_t *set, long long *values, const long long *baseline);

/* Events that are counted together. It stays at one address from open to close. */
struct papi_set {
    /* ---- Written by the plugin; 0 when open is called ---- */

    /* The plugin's own. */
    void *state;
    /* A shortcut that the library calls in place of `read` when every event is an integer counter
     * and the set is not multiplexed, and only on the thread that called open: other threads use
     * `read`. Set it in open or extend; it may be swapped for another at any time. */
    papi_read_since_fn *read_since;
    /* PAPI_TRAIT_*, set in open. */
    unsigned traits;

    /* ---- Written by the library ---- */

    /* sizeof(papi_set_t) in the library. */
    unsigned size;
    /* As given to init. */
    const papi_host_t *host;
    /* The number of events: 1 to 512. */
    size_t count;
    /* The events as the plugin emitted them, with no repeats and no formulas. The array moves
     * when the set is extended; the events last until fini. */
    const papi_event_t *const *events;
    /* NULL, or for each event the number of counts between two signals; 0 for no signals. */
    const uint64_t *overflow_periods;
    /* The signal to send to the thread that calls start. The library has installed its handler. */
    int overflow_signal;
    /* PAPI_SET_*. */
    unsigned flags;
    /* PAPI_DOM_* bits: the privilege levels to count. */
    int domain;
    /* The thread to count, or 0 for the one that calls open, which also calls start. */
    int thread;
    /* With PAPI_SET_SYSTEM, the CPU or -1. Otherwise -1. */
    int cpu;
    /* With PAPI_SET_INHERIT, when a changed set is opened again: the live threads, of any process,
     * that had inherited it. Count each as `thread` is counted; one may have ended meanwhile. The
     * list is good only during open. */
    const int *descendants;
    size_t descendant_count;
};

/* ---- What a plugin can do ---- */

/* Bits of papi_capabilities_t.flags. With neither of the first two, values cover the whole node. */
enum {
    PAPI_CAN_THREAD = 1 << 0,     /* values cover one thread */
    PAPI_CAN_PROCESS = 1 << 1,    /* values cover the calling process */
    PAPI_CAN_ATTACH = 1 << 2,     /* papi_set_t.thread, and PAPI_SET_FROM_EXEC */
    PAPI_CAN_SYSTEM = 1 << 3,     /* PAPI_SET_SYSTEM */
    PAPI_CAN_INHERIT = 1 << 4,    /* PAPI_SET_INHERIT */
    PAPI_CAN_MULTIPLEX = 1 << 5,  /* PAPI_SET_MULTIPLEX */
    PAPI_CAN_OVERFLOW = 1 << 6,   /* overflow_periods; the library polls other plugins on a timer */
    PAPI_CAN_READ_FAST = 1 << 7,  /* reads need no system call */
    PAPI_CAN_LIST_MASKS = 1 << 8, /* list is also called with a parent */
    /* list and describe may wait for a device. They are then called without the library's lock,
     * from several threads at once, and never just to count the events. */
    PAPI_CAN_BLOCK = 1 << 9,
    /* read, start, stop and begin_interval may lock, allocate and wait. The library then never
     * calls them from a signal handler, and the events cannot overflow. */
    PAPI_CAN_BLOCK_IN_READ = 1 << 10,
    /* The events belong to no thread, and a device counts them in one session at a time. Users'
     * sets then share an open papi_set_t that has all their events, whichever threads they are in.
     * It runs while any of them does, is closed with the last, and gets one call at a time. A set
     * with values of an interval is not shared. This implies PAPI_CAN_BLOCK_IN_READ. */
    PAPI_CAN_SHARE = 1 << 11
};

/* Arrives zeroed, but for `size`. What the pointers refer to must last until fini. */
typedef struct papi_capabilities {
    /* sizeof(papi_capabilities_t) in the library. Write no field beyond it. */
    size_t size;
    /* PAPI_CAN_*. */
    unsigned flags;
    /* How many events can count at once, for users' information; 0 if there is no limit, and -1
     * if the counters that the component exists for are absent. */
    int counters;
    /* PAPI_DOM_* bits that sets may choose from; 0 if the domain makes no difference. */
    int domains;
    /* The plugin's version, and that of the library or driver beneath it. */
    const char *version;
    const char *support_version;
    /* If part of the component does not work here: which part, and why. */
    const char *limitation;
    /* The PMUs served, ending in NULL. */
    const char *const *pmu_names;
    /* Names for this machine's CPU, most specific first, ending in NULL. They choose among the
     * `CPU` sections of event files. The first component that gives any serves the presets. */
    const char *const *cpu_names;
    /* Those of `domains` that this user may not count. PAPI_DOM_ALL leaves them out. A set that
     * names one still reaches open, which refuses it with the remedy. */
    int denied_domains;
    /* The plugin's own, for this manifest entry. It comes back as host->state after init. */
    void *state;
} papi_capabilities_t;

/* ---- What the library does for a plugin ---- */

enum { PAPI_VALUE_EMPTY, PAPI_VALUE_TEXT, PAPI_VALUE_LIST, PAPI_VALUE_MAPPING };

/* A value in a manifest, for options that nest. */
typedef struct papi_value {
    /* PAPI_VALUE_*. */
    int kind;
    /* Where it was written. */
    int line;
    const char *source;
    /* "" unless it is PAPI_VALUE_TEXT. */
    const char *text;
    /* A list's items, or a mapping's keys and values by turns, so that a key's `next` is its value.
     */
    const struct papi_value *first;
    const struct papi_value *next;
} papi_value_t;

typedef int papi_value_visit_fn(const papi_value_t *value, void *context);

/* One for each component; it lasts until fini returns. */
struct papi_host {
    /* sizeof(papi_host_t) in the library. Use no field beyond it. */
    size_t size;
    /* The component's name in the manifest. */
    const char *name;
    /* Records the cause and the remedy for the calling thread, and returns `code`. `format` is as
     * for printf, and lasts until fini. With no `%` in it the call is safe in a signal handler. */
    int (*fail)(int code, const char *format, ...) __attribute__((format(printf, 2, 3)));
    /* Prints a line on standard error if the user has set PAPI_VERBOSE. */
    void (*log)(const papi_host_t *host, const char *format, ...)
        __attribute__((format(printf, 2, 3)));
    /* The value of a key under the manifest's `options`, or NULL. A list gives one item for each
     * `index` and then NULL; a single value is a list of one. The text lasts until fini. */
    const char *(*option)(const papi_host_t *host, const char *key, size_t index);
    /* Reads an option as yes or no (1 or 0) and leaves `*value` alone if it is absent. Anything
     * else fails, with the file and the line. */
    int (*option_flag)(const papi_host_t *host, const char *key, int *value);
    /* Likewise for a number from `lowest` to `highest`. */
    int (*option_number)(const papi_host_t *host, const char *key, double lowest, double highest,
                         double *value);
    /* A pointer of the plugin's own for the calling thread, NULL at first; see thread_exit. The
     * result is NULL in a `before_threads` init, and when memory is out. Not for signal handlers.
     */
    void **(*thread_slot)(const papi_host_t *host);
    /* Emits the computed events that the *.csv files of `folder` define for `cpu_names`, those for
     * the earliest name first, with that name's position as their id. A relative folder is taken
     * from the library's data folder, share/papi. */
    int (*read_definitions)(const papi_host_t *host, const char *folder,
                            const char *const *cpu_names, papi_emit_fn *emit, void *sink);
    /* What init left in capabilities->state. */
    void *state;
    /* Says that events have appeared or vanished, so that list is called again at the next need.
     * Safe in any thread and in a signal handler. An event that returns must be as it was, with the
     * same id. Sets may still hold one that has vanished: open refuses it, and read gives its last
     * total, or PAPI_SAMPLE_UNAVAILABLE. */
    void (*events_changed)(const papi_host_t *host);
    /* The installation's share/papi and etc/papi, for a plugin with data files of its own. */
    const char *data_folder;
    const char *config_folder;
    /* The whole value of an option, or NULL; see nested_option_names. It lasts until fini. */
    const papi_value_t *(*option_value)(const papi_host_t *host, const char *key);
    /* Returns what `visit` does for the contents of a YAML file, which last only for that call. */
    int (*read_values)(const char *path, papi_value_visit_fn *visit, void *context);
    /* As `fail` with PAPI_EINVAL, and with the value's file and line before the message. */
    int (*fail_at)(const papi_value_t *value, const char *format, ...)
        __attribute__((format(printf, 2, 3)));
    /* These read the value of `key`, or fail in that way. The first two are as option_flag and
     * option_number. The third gives its position among `words`, which end in NULL, in any letter
     * case. The last checks that `formula` is one over that many terms. */
    int (*value_flag)(const papi_value_t *value, const char *key, int *flag);
    int (*value_number)(const papi_value_t *value, const char *key, double lowest, double highest,
                        double *number);
    int (*value_choice)(const papi_value_t *value, const char *key, const char *const *words,
                        int *position);
    int (*value_formula)(const papi_value_t *value, const char *formula, size_t term_count);
    /* Makes a provisional event, one of set->events, a counter or a gauge of that data type.
     * Returns PAPI_EINVAL, without a message, if something already relies on the guess. Safe in a
     * signal handler. */
    int (*settle)(const papi_event_t *event, int kind, int data_type);
};

/* ---- The plugin ---- */

/* init, survey, fini, list, describe and diagnose run one at a time across all plugins, so that
 * they can share a library that is not thread-safe. The others run in any number of threads at
 * once, each on a different set; only read may overlap with another call on the same set. */
typedef struct papi_plugin {
    /* PAPI_PLUGIN_HEADER fills these three. */
    unsigned abi;
    unsigned size;
    unsigned event_size;

    /* Required. Probes the machine. If there is nothing to count, frees what it took and fails
     * with the reason, which users see. PAPI_EINVAL means that the manifest is wrong. May be called
     * again after fini or a failure. Two manifest entries with one library share its static
     * variables; each calls init with its own `host`, and has its own capabilities->state. */
    int (*init)(const papi_host_t *host, papi_capabilities_t *capabilities);
    /* Required. Emits every event if `parent` is NULL, and else each mask of that event under its
     * full name, such as "EVENT:MASK". */
    int (*list)(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                void *sink);
    /* Required if there are events. Fills one sample for each of set->events, with fresh values.
     * Called on an open set, started or stopped, from any thread and from signal handlers: it takes
     * no lock that its own thread may hold, allocates nothing, and changes no later reading. See
     * PAPI_CAN_BLOCK_IN_READ for a plugin that cannot keep to this. */
    int (*read)(papi_set_t *set, papi_sample_t *samples);

    /* The rest is optional. */

    /* Undoes a successful init. Every set is closed by then. The plugin is never unloaded. */
    void (*fini)(const papi_host_t *host);
    /* Emits the one event that `name` stands for, for plugins that take more names than they list.
     * Every event is then described before it is opened, so list need give only names and
     * descriptions. For a name that is not this plugin's, return PAPI_ENOEVNT without host->fail.
     */
    int (*describe)(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink);
    /* Takes what counting these events needs, without starting. A failure leaves nothing taken.
     * Descriptors are close-on-exec. */
    int (*open)(papi_set_t *set);
    /* A stopped set has gained events, from position `first` on. A failure leaves it as it was.
     * Without extend, the library closes the set and opens it again. */
    int (*extend)(papi_set_t *set, size_t first);
    /* Gives back all that open took. Any thread may call it, on a running set too. */
    void (*close)(papi_set_t *set);
    /* Switch counting on and off, any number of times. They release nothing and reset nothing. */
    int (*start)(papi_set_t *set);
    int (*stop)(papi_set_t *set);
    /* Sets each event, such as a power limit, to its element of `values`. */
    int (*write)(papi_set_t *set, const long long *values);
    /* In the handler of overflow_signal: returns the position of the event that sent `info`, a
     * siginfo_t, or -1 if it came from none of this set's, or PAPI_SIGNAL_DROPPED. May pause that
     * event until rearm. */
    int (*on_signal)(papi_set_t *set, const void *info);
    /* In the same handler, once the user's code has returned and if the set still runs. */
    void (*rearm)(papi_set_t *set, size_t position);
    /* Frees a thread_slot that is not NULL, when its thread ends or before fini. */
    void (*thread_exit)(const papi_host_t *host, void *slot);
    /* Runs in a forked child before its inherited sets are closed: renew locks, drop connections.
     */
    void (*after_fork)(const papi_host_t *host);
    /* Writes a few lines on what limits counting here, how to lift each limit and what still
     * counts, or "" if all is well. Called after a failed init too. */
    void (*diagnose)(const papi_host_t *host, char *text, size_t size);
    /* The keys that the manifest's `options` may hold, ending in NULL. Any other key then disables
     * the component, with its file and line. NULL accepts every key. */
    const char *const *option_names;
    /* Answer PAPI_get_dev_type_attr and PAPI_get_dev_attr, one call at a time; `type` is a
     * PAPI_dev_type_id_e. A type goes to the first working component that has both and names the
     * type under `devices` in the manifest, or else to the one that answers for the CPU. */
    int (*device_type_attribute)(int type, PAPI_dev_type_attr_e attribute, void *value);
    int (*device_attribute)(int type, int device, PAPI_dev_attr_e attribute, void *value);
    /* Completes the capabilities that are slow to find out, so that programs which never need them
     * start sooner. Called once, at the first need of one that init left open: `counters` at 0,
     * `pmu_names` at NULL, or `cpu_names` as an empty list. */
    int (*survey)(const papi_host_t *host, papi_capabilities_t *capabilities);
    /* For PAPI_component_info_t.short_name; NULL means the component's name. */
    const char *short_name;
    /* Says whether open would find that these events can be counted together, without taking the
     * device. `set` is not open, and lasts only for the call. With this, adding or querying an
     * event opens nothing: a set is opened by its first start or write. */
    int (*check)(const papi_set_t *set);
    /* Required for values of an interval, which read computes from the last call of this on. The
     * new interval begins at the latest read, which the library has just made, so that nothing
     * falls between the two. Called for each start, reset and accum. The rules of read apply. */
    void (*begin_interval)(papi_set_t *set);
    /* In place of describe, for a term of an installed preset table. A plugin with several sources
     * of names can then leave the costly ones unread. It must emit the same event. */
    int (*describe_for_preset)(const papi_host_t *host, const char *name, papi_emit_fn *emit,
                               void *sink);
    /* No component knows `name`. If that may be for want of something, such as a data file, writes
     * a sentence on it and on the remedy, without the full stop. `text` arrives empty. Runs as
     * describe does. */
    void (*explain_unknown)(const papi_host_t *host, const char *name, char *text, size_t size);
    /* The options that may hold mappings, and lists of more than single values, ending in NULL.
     * Such a value of any other disables the component, with its file and line. */
    const char *const *nested_option_names;
} papi_plugin_t;

#define PAPI_PLUGIN_HEADER                                                                         \
    .abi = PAPI_PLUGIN_ABI, .size = sizeof(papi_plugin_t), .event_size = sizeof(papi_event_t)

extern __attribute__((visibility("default"))) const papi_plugin_t papi_plugin;

#ifdef __cplusplus
}
#endif

#endif
