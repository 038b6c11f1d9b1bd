/* Software-defined events: a library publishes its own counters, and tools read them through PAPI
 * as `sde:::LIBRARY::EVENT`. Link with -lsde. See docs/sde.md.
 *
 * Any thread may call any function. Those that return an int give SDE_OK or one of SDE_E*. */
#ifndef PAPI_SDE_LIB_H
#define PAPI_SDE_LIB_H

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PAPI_SDE_VERSION_NUMBER(major, minor) (((major) << 16) | (minor))
#define PAPI_SDE_VERSION PAPI_SDE_VERSION_NUMBER(1, 0)

/* A mode is one of the first two, ORed with one of the others. Tools see a DELTA event's growth
 * since their start, and an INSTANT one as it is. */
#define PAPI_SDE_RO 0x00
#define PAPI_SDE_RW 0x01
#define PAPI_SDE_DELTA 0x00
#define PAPI_SDE_INSTANT 0x10

#define PAPI_SDE_long_long 0x0
#define PAPI_SDE_int 0x1
#define PAPI_SDE_double 0x2
#define PAPI_SDE_float 0x3

#define PAPI_SDE_SUM 0x0
#define PAPI_SDE_MAX 0x1
#define PAPI_SDE_MIN 0x2

#define SDE_OK 0
#define SDE_EINVAL (-1)
#define SDE_ENOMEM (-2)
#define SDE_ECMP (-4)
#define SDE_ENOEVNT (-7)
#define SDE_EMISC (-14)

#define register_fp_counter register_counter_cb
#define destroy_counter unregister_counter
#define destroy_counting_set unregister_counter
#define papi_sde_register_fp_counter papi_sde_register_counter_cb
#define papi_sde_destroy_counter papi_sde_unregister_counter
#define papi_sde_destroy_counting_set papi_sde_unregister_counter

/* For a value that PAPI_read has stored. */
#define GET_FLOAT_SDE(value) (*(float *)&(value))
#define GET_DOUBLE_SDE(value) (*(double *)&(value))
#define GET_SDE_RECORDER_ADDRESS(value, type) ((type *)(value))

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Set by the first papi_sde_init, from PAPI_VERBOSE and from "SDE" in PAPI_DEBUG. */
extern int _sde_be_verbose, _sde_debug;

#define SDEDBG(...) ((void)(_sde_debug && fprintf(stderr, __VA_ARGS__)))
#define SDE_ERROR(...)                                                                             \
    ((void)(_sde_be_verbose && fprintf(stderr, "PAPI SDE Error: " __VA_ARGS__) &&                  \
            fputc('\n', stderr)))

/* A counting set is read as a list of these. The reader frees each, and its `ptr`. */
typedef struct cset_list_object_s cset_list_object_t;
struct cset_list_object_s {
    uint32_t count;
    uint32_t type_id;
    size_t type_size;
    void *ptr;
    cset_list_object_t *next;
};

/* For a double or a float, the result holds its bits. */
typedef long long int (*papi_sde_fptr_t)(void *);
typedef int (*papi_sde_cmpr_fptr_t)(void *);
typedef void *papi_handle_t;

/* Returns the handle of the library with that name, which is the same at each call, or NULL. */
papi_handle_t papi_sde_init(const char *name_of_library);

/* Unregisters all of the library's events. */
int papi_sde_shutdown(papi_handle_t handle);

/* Publishes a variable, which must last until it is unregistered. For a listing it may be NULL, as
 * may a callback. */
int papi_sde_register_counter(papi_handle_t handle, const char *event_name, int cntr_mode,
                              int cntr_type, void *counter);

/* Publishes what `callback` returns. It is called in the reader's thread, or in a signal handler.
 */
int papi_sde_register_counter_cb(papi_handle_t handle, const char *event_name, int cntr_mode,
                                 int cntr_type, papi_sde_fptr_t callback, void *param);

/* Removes an event of any kind. If a tool has it in a set, it is read a last time. When this
 * returns, no read of it is under way. */
int papi_sde_unregister_counter(void *handle, const char *event_name);

/* Copies a description for the listings. It may come before or after the event. */
int papi_sde_describe_counter(papi_handle_t handle, const char *event_name,
                              const char *event_description);

/* Makes the group if it is new. Its value is the PAPI_SDE_SUM, MAX or MIN of its members, which may
 * be groups. */
int papi_sde_add_counter_to_group(papi_handle_t handle, const char *event_name,
                                  const char *group_name, uint32_t group_flags);

/* Makes a counter that libsde keeps. `cntr_handle` may be NULL. */
int papi_sde_create_counter(papi_handle_t handle, const char *event_name, int cntr_mode,
                            void **cntr_handle);

/* Adds to a created counter, without a lock. */
int papi_sde_inc_counter(void *cntr_handle, long long int increment);

/* Sets a created counter to 0. */
int papi_sde_reset_counter(void *cntr_handle);

/* Makes a series of values of `typesize` bytes. With a comparison, as for qsort, it has quartiles.
 */
int papi_sde_create_recorder(papi_handle_t handle, const char *event_name, size_t typesize,
                             int (*cmpr_func_ptr)(const void *p1, const void *p2),
                             void **record_handle);

/* Appends a copy of the value. */
int papi_sde_record(void *record_handle, size_t typesize, const void *value);

/* Empties a recorder. */
int papi_sde_reset_recorder(void *record_handle);

/* Makes a set that counts how often it holds each element. */
int papi_sde_create_counting_set(papi_handle_t handle, const char *cset_name, void **cset_handle);

/* Adds an occurrence of an element to a counting set. Elements are equal if their `type_id` and
 * their first `hashable_size` bytes are. */
int papi_sde_counting_set_insert(void *cset_handle, size_t element_size, size_t hashable_size,
                                 const void *element, uint32_t type_id);

/* Takes one occurrence out. */
int papi_sde_counting_set_remove(void *cset_handle, size_t hashable_size, const void *element,
                                 uint32_t type_id);

/* Returns the handle of a registered event, or NULL. */
void *papi_sde_get_counter_handle(papi_handle_t handle, const char *event_name);

/* Compares two values of type long long, for a recorder. */
int papi_sde_compare_long_long(const void *p1, const void *p2);
/* Compares two values of type int, for a recorder. */
int papi_sde_compare_int(const void *p1, const void *p2);
/* Compares two values of type double, for a recorder. */
int papi_sde_compare_double(const void *p1, const void *p2);
/* Compares two values of type float, for a recorder. */
int papi_sde_compare_float(const void *p1, const void *p2);

/* The functions above, in the order of the binary interface. */
typedef struct papi_sde_fptr_struct_s {
    __typeof__(papi_sde_init) *init;
    __typeof__(papi_sde_shutdown) *shutdown;
    __typeof__(papi_sde_register_counter) *register_counter;
    __typeof__(papi_sde_register_counter_cb) *register_counter_cb;
    __typeof__(papi_sde_unregister_counter) *unregister_counter;
    __typeof__(papi_sde_describe_counter) *describe_counter;
    __typeof__(papi_sde_add_counter_to_group) *add_counter_to_group;
    __typeof__(papi_sde_create_counter) *create_counter;
    __typeof__(papi_sde_inc_counter) *inc_counter;
    __typeof__(papi_sde_create_recorder) *create_recorder;
    __typeof__(papi_sde_create_counting_set) *create_counting_set;
    __typeof__(papi_sde_counting_set_insert) *counting_set_insert;
    __typeof__(papi_sde_counting_set_remove) *counting_set_remove;
    __typeof__(papi_sde_record) *record;
    __typeof__(papi_sde_reset_recorder) *reset_recorder;
    __typeof__(papi_sde_reset_counter) *reset_counter;
    __typeof__(papi_sde_get_counter_handle) *get_counter_handle;
} papi_sde_fptr_struct_t;

#define POPULATE_SDE_FPTR_STRUCT(table)                                                            \
    do {                                                                                           \
        (table).init = papi_sde_init;                                                              \
        (table).shutdown = papi_sde_shutdown;                                                      \
        (table).register_counter = papi_sde_register_counter;                                      \
        (table).register_counter_cb = papi_sde_register_counter_cb;                                \
        (table).unregister_counter = papi_sde_unregister_counter;                                  \
        (table).describe_counter = papi_sde_describe_counter;                                      \
        (table).add_counter_to_group = papi_sde_add_counter_to_group;                              \
        (table).create_counter = papi_sde_create_counter;                                          \
        (table).inc_counter = papi_sde_inc_counter;                                                \
        (table).create_recorder = papi_sde_create_recorder;                                        \
        (table).create_counting_set = papi_sde_create_counting_set;                                \
        (table).counting_set_insert = papi_sde_counting_set_insert;                                \
        (table).counting_set_remove = papi_sde_counting_set_remove;                                \
        (table).record = papi_sde_record;                                                          \
        (table).reset_recorder = papi_sde_reset_recorder;                                          \
        (table).reset_counter = papi_sde_reset_counter;                                            \
        (table).get_counter_handle = papi_sde_get_counter_handle;                                  \
    } while (0)

/* A library defines this, to register and describe its events for `papi_native_avail -sde`. */
papi_handle_t papi_sde_hook_list_events(papi_sde_fptr_struct_t *fptr_struct);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
