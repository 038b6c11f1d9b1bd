/* For a tool that calls a plugin's operations itself, as papi_plugin_check does, and wants the
 * library's own loader and services for it. papi_plugin.h has the two structs. */
#ifndef PAPILLON_HOSTING_H
#define PAPILLON_HOSTING_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct papi_host;
struct papi_plugin;

/* Makes the YAML `text` the whole manifest until PAPI_shutdown. Messages call it `source`. It must
 * come before any call that needs the components. */
int papillon_use_manifest(const char *source, const char *text);

/* Loads the plugin of a lazy component that has not been used, and checks the names of its options,
 * but calls none of its operations. The caller then does the library's part: it calls init and
 * fini, and stores capabilities->state in the host. Both results last until PAPI_shutdown. */
int papillon_open_plugin(int component, struct papi_host **host, const struct papi_plugin **plugin);

/* Returns PAPI_OK if the library accepts `text`, infix or postfix, as the formula of an event with
 * that many terms. */
int papillon_check_formula(const char *text, size_t term_count);

/* Empties papillon_error_detail, so that it then tells whether an operation called host->fail. Safe
 * in a signal handler. */
void papillon_clear_error(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
