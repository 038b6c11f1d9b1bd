/* What libsde offers the sde plugin. The two are built together, and this is no public interface.
 */
#ifndef PLUGINS_SDE_TOOLS_H
#define PLUGINS_SDE_TOOLS_H

#include <stdbool.h>
#include <stdint.h>

enum { SDE_TOOLS_VERSION = 1, SDE_LONGEST_NAME = 800, SDE_COUNTER_ALIGNMENT = 64 };

/* One for each name, "LIBRARY::EVENT". It lasts as long as the process, registered or not. */
struct sde_counter;

enum sde_form {
    SDE_NONE,
    SDE_VARIABLE,
    SDE_CALLBACK,
    SDE_CREATED,
    SDE_GROUP,
    SDE_RECORDER,
    SDE_SET
};

/* How a value is to be taken. A mixed group has no total, since it takes the extreme of counters'
 * growth, or adds that to levels. */
enum sde_kind { SDE_DELTA, SDE_LEVEL, SDE_MIXED };

/* Of the last registration. */
struct sde_shape {
    enum sde_form form; /* SDE_NONE if there has been none */
    enum sde_kind kind;
    bool is_real;
    bool has_order;   /* a recorder has quartiles */
    bool has_numbers; /* and its values are numbers; `is_real` is then theirs */
};

/* The parts of a recorder. A quartile is the address of a copy, or with SDE_AS_NUMBER its value. */
enum sde_view {
    SDE_WHOLE,
    SDE_COUNT,
    SDE_MIN,
    SDE_Q1,
    SDE_MEDIAN,
    SDE_Q3,
    SDE_MAX,
    SDE_AS_NUMBER = 8
};

/* Gives what a counter in a mixed group adds to it, for its total. */
typedef long double sde_growth_fn(const struct sde_counter *counter, long double total,
                                  void *context);

struct sde_request {
    unsigned view;
    sde_growth_fn *growth; /* or NULL */
    void *context;
};

/* A signal to a thread, with the counter as its value, whenever increments pass a multiple. */
struct sde_watch {
    long long period;
    int thread, signal;
};

typedef int sde_visit_fn(struct sde_counter *counter, void *context);

/* The functions up to `on_change` take a lock. The rest are safe in a signal handler, except for
 * reads that give an address. */
struct sde_tools {
    int version;
    /* Prefers the same letter case. Returns NULL for a new name, unless it `makes` it. */
    struct sde_counter *(*find)(const char *name, bool makes);
    /* The registered ones, in order, until `visit` gives other than 0. It may not call these three.
     */
    int (*visit)(sde_visit_fn *visit, void *context);
    void (*on_change)(void (*notify)(const void *context), const void *context);

    const char *(*name)(const struct sde_counter *counter);
    const char *(*description)(const struct sde_counter *counter);
    struct sde_shape (*shape)(const struct sde_counter *counter);
    /* Adds to the number of sets that have it. */
    void (*use)(struct sde_counter *counter, int sets);
    /* Returns false if it has no value. `bits` holds a double if the shape is real. */
    bool (*read)(struct sde_counter *counter, const struct sde_request *request, uint64_t *bits);
    /* A shortcut. Returns false unless it is a created counter of PAPI_SDE_DELTA. */
    bool (*read_created)(const struct sde_counter *counter, uint64_t *total);
    /* Returns false if it is not writable. */
    bool (*write)(struct sde_counter *counter, uint64_t bits);
    /* For a created counter; NULL ends the watch. Returns false if it has one. */
    bool (*watch)(struct sde_counter *counter, const struct sde_watch *watch);
};

/* Weak, since the process may have another libsde. */
extern const struct sde_tools sde_tools_table __attribute__((weak, visibility("default")));

#endif
