/* All the code of libpapi.so.7.0 and .7.1. Each is an ELF filter: the loader binds its symbols to
 * those of libpapi.so.7.2, so old and new clients share one state and a call costs them the same.
 */
#include "compat/sonames/clients.h"

__attribute__((constructor)) static void announce(void) {
    papillon_private_old_soname_loaded(MINOR);
}

/* What every exported name is defined as, for the linker's sake. */
__attribute__((visibility("default"))) int papillon_private_unfiltered(void) { return PAPI_EBUG; }
