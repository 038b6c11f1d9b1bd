/* For a library on top of this one, such as the regions, that should behave as a part of it. All of
 * these work before PAPI_library_init. */
#ifndef PAPILLON_LAYERS_H
#define PAPILLON_LAYERS_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Records a failure for papillon_error_detail, PAPI_perror and PAPI_set_debug, and returns `code`.
 * `format` is as for printf, must last, and may be given the current detail. With no `%` in it the
 * call is safe in a signal handler. Keeps errno. */
int papillon_fail(int code, const char *format, ...) __attribute__((cold, format(printf, 2, 3)));

/* The calling thread's failures between these two calls are expected, and are kept from
 * PAPI_set_debug's output. Pairs may nest. */
void papillon_mute_errors(void);
/* Ends what papillon_mute_errors began. */
void papillon_unmute_errors(void);

/* Returns a number that changes when running sets are lost: at each PAPI_shutdown, and in a forked
 * child. It is never 0. */
unsigned papillon_generation(void);

/* Keeps event sets from being closed, until papillon_release_sets. For a thread that reads other
 * threads' sets without the program's knowledge. Returns 0 if the sets of that generation are lost
 * or about to be. Otherwise PAPI_shutdown waits until the caller has released them. Both are safe
 * in a signal handler. */
int papillon_hold_sets(unsigned generation);
/* Ends what papillon_hold_sets began. */
void papillon_release_sets(void);

/* Adds PAPI_HIGH_LEVEL_INITED to what PAPI_is_initialized returns, until PAPI_shutdown. */
void papillon_note_high_level(void);

/* Gives cpu_min_mhz and cpu_max_mhz of PAPI_get_hardware_info, without the time that it takes to
 * discover the topology. */
void papillon_clock_range(int *lowest_mhz, int *highest_mhz);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
