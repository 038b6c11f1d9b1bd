/* Not a plugin: a library that raises SIGUSR1 from its constructor, so that a test's handler runs
 * while the loader's lock is held. */
#include <signal.h>

__attribute__((constructor)) static void at_load(void) { raise(SIGUSR1); }
