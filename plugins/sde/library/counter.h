/* An event of libsde, for the files of this folder. */
#ifndef PLUGINS_SDE_LIBRARY_COUNTER_H
#define PLUGINS_SDE_LIBRARY_COUNTER_H

#include "sde/tools.h"

#include <sde_lib.h>
#include <stdatomic.h>

#define FAST_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

enum { BLOCK_COUNT = 64, CHUNK_COUNT = 40, DEEPEST_GROUP = 16 };

typedef int compare_fn(const void *, const void *);

struct member {
    struct sde_counter *counter;
    struct member *next;
};

struct sde_counter {
    _Alignas(SDE_COUNTER_ALIGNMENT) _Atomic enum sde_form form; /* SDE_NONE while unregistered */
    /* Readers take no lock, and a library may register the name again meanwhile. */
    _Atomic enum sde_form last_form;
    atomic_int mode, type;
    /* A reader counts itself before it looks at `form`, and unregistering waits for it. */
    atomic_int readers, sets;
    /* A DELTA event's total goes on from one registration to the next. */
    _Atomic uint64_t carried, last;

    void *address; /* of the variable, or the callback's parameter */
    papi_sde_fptr_t callback;
    _Atomic uint64_t unwrapped; /* of a DELTA int */

    /* A created counter: see increments.c. */
    struct {
        _Atomic long long period, next;
        int thread, signal;
    } watch;
    _Atomic long long shared_cell;
    _Atomic(struct cell *) blocks[BLOCK_COUNT];

    unsigned operation; /* of a group */
    _Atomic(struct member *) members;

    struct recorder *recorder; /* once made, these two are only emptied */
    struct counting_set *set;

    const struct library *library;
    _Atomic(const char *) description;
    struct sde_counter *next;
    const char *name;
};

/* registry.c. `counter_prepare` takes the lock and finds an unregistered counter. If it succeeds,
 * set the counter's fields and give the outcome to `counter_publish`. */
int counter_prepare(papi_handle_t library, const char *name, int mode, int type,
                    struct sde_counter **counter);
int counter_publish(struct sde_counter *counter, enum sde_form form, int status, void **handle);
/* Keeps the shared object that holds this address loaded for good. Call it without the lock. */
void keep_loaded(const void *address);
struct sde_counter *registry_find(const char *name, bool makes);
int registry_visit(sde_visit_fn *visit, void *context);
void registry_on_change(void (*notify)(const void *context), const void *context);

static inline bool is_form(const void *handle, enum sde_form form) {
    const struct sde_counter *counter = handle;
    return counter && atomic_load_explicit(&counter->form, memory_order_acquire) == form;
}

/* values.c. A number of that PAPI_SDE_* type, as a long long or a double. */
uint64_t number_bits(const void *address, int type);
/* The same of what the callback returns or, without one, of the variable. */
uint64_t source_bits(papi_sde_fptr_t callback, void *address, int type);
/* Makes a DELTA counter's total stay as it is while its source has that value. */
void counter_go_on_from(struct sde_counter *counter, uint64_t bits);
bool counter_read(struct sde_counter *counter, const struct sde_request *request, uint64_t *bits);
/* The steps before and after a counter becomes SDE_NONE. Call them without the lock. */
void counter_keep_last(struct sde_counter *counter);
void counter_await_readers(const struct sde_counter *counter);

/* increments.c */
long long increments_sum(const struct sde_counter *counter);
bool increments_watch(struct sde_counter *counter, const struct sde_watch *watch);

/* recorder.c */
void recorder_shape(const struct recorder *recorder, struct sde_shape *shape);
bool recorder_read(struct recorder *recorder, unsigned view, uint64_t *bits);
void recorder_release(struct recorder *recorder);

/* counting_set.c */
bool counting_set_read(struct counting_set *set, uint64_t *bits);
void counting_set_release(struct counting_set *set);

#endif
