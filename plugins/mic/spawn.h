/* Starting a command that the application never sees. */
#ifndef PLUGINS_MIC_SPAWN_H
#define PLUGINS_MIC_SPAWN_H

#include <sys/types.h>

/* Runs `command`, found through PATH, in a session of its own, with `stream` as its standard input
 * and output. It is no child of this process: it sends no SIGCHLD, and a loop that waits for all
 * children does not wait for it. Returns 0 or an errno value. */
int spawn_detached(char *const *command, int stream, int complaints, pid_t *group);

#endif
