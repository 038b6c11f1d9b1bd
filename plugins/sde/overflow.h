/* A created counter overflows in the increment that passes its threshold. Nothing tells when
 * another event does, so a timer looks at it after each millisecond of CPU time. */
#ifndef PLUGINS_SDE_OVERFLOW_H
#define PLUGINS_SDE_OVERFLOW_H

#include <papi_plugin.h>

/* These do nothing for a set without overflow. */
int overflow_open(papi_set_t *set);
void overflow_close(papi_set_t *set);
void overflow_start(papi_set_t *set);
void overflow_stop(papi_set_t *set);

int overflow_on_signal(papi_set_t *set, const void *info);

#endif
