/* The context switches of any one thread that the user may count, even after it has ended. The
 * kernel logs them in a buffer whatever the domain, and the length of the log gives their number.
 */
#ifndef PLUGINS_PERF_EVENT_SWITCH_LOG_H
#define PLUGINS_PERF_EVENT_SWITCH_LOG_H

#include "common/perf/groups.h"

typedef struct perf_event_mmap_page switch_log_t;

/* Logs from now on, or from the exec. It keeps no descriptor, and a forked child does not have it.
 */
int switch_log_open(const perf_request_t *request, switch_log_t **log);
void switch_log_close(switch_log_t *log);

/* Safe in a signal handler. */
uint64_t switch_log_count(const switch_log_t *log);

#endif
